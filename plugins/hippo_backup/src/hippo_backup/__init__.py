"""Backs up and restores what hippo keeps outside git."""
