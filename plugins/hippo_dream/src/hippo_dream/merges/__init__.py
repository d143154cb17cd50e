"""What a merge can leave wrong in a note, and its repair."""
