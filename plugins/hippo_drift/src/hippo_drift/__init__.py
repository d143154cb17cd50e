"""Names in notes and documents that the code once had and has no longer."""
