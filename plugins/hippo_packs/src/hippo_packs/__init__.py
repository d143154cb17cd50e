"""Packs: checking, testing, adding and updating them."""
