"""The commands over core. Each imports what it needs when it runs."""
