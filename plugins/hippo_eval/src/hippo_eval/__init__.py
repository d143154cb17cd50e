"""Measures recall, context and dreaming on a labelled set."""
