"""Ranks history, notes and plugins' records, and hands sessions their context."""
