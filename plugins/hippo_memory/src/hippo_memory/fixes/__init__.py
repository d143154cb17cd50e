"""Known fixes: what made the same cause go away before. Silence beats a wrong fix."""
