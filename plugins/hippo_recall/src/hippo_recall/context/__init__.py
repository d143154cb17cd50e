"""Context: the little that a new session is handed."""
