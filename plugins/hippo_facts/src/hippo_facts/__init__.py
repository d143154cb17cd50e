"""Facts with provenance, and secrets that only their owner can open."""
