"""OpenCode as a session source."""
