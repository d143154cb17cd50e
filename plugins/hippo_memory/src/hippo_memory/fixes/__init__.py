"""Known fixes: what made the same cause go away in an earlier session. Silence beats a wrong one."""
