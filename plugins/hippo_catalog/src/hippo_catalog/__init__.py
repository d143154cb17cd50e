"""A tiered catalog of notes, and the mem command."""
