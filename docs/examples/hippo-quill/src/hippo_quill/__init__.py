"""A session source for hippo."""
