"""Writes each session's record: from what it declares, and from its transcript."""
