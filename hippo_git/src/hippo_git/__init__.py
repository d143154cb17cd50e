"""Git for hippo: sharing rules, worktrees and a health check."""
