"""The reading step: a model reads each session once, into a digest."""
