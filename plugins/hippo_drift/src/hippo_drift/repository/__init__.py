"""A repository's files and past, as words that can be looked up."""
