"""Markdown notes: reading them, their front matter and their links. Nothing here writes."""
