"""Dreaming: passes propose changes to the notes that sessions pointed at."""
