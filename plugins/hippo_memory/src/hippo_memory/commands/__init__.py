"""The commands. Each imports its work when it runs."""
