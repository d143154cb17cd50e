"""OpenClaw as a session source."""
