"""Reviewers for hippo: a model, a word-for-word check and a person."""
