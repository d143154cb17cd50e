"""Folds sessions into the notes, and mends what merges did to them."""
