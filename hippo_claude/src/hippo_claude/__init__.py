"""Claude Code for hippo: its transcripts, its hooks and the claude model backend."""
