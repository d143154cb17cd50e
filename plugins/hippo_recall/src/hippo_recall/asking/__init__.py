"""Answers a question from history: the model searches and writes, and code checks its citations."""
