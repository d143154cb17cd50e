"""The commands for facts and secrets."""
