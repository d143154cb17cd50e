"""What a model wrote down on reading a session: the record, and how people find and erase it."""
