"""History: reading transcripts into the index."""
