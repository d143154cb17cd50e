"""A model backend for hippo."""
