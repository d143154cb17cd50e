"""Saves and restores what git does not hold. Plugins say what is theirs."""
