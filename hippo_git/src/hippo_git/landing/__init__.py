"""Tells whether the work of sessions reached the default branch."""
