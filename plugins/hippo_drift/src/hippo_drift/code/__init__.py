"""What a source file says: its words, and what it declares."""
