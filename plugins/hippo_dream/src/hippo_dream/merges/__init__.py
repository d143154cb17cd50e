"""What a union merge can do to a note, and its repair."""
