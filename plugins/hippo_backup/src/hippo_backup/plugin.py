"""Announces what this plugin offers."""

HIPPO_API = 1
