"""Memories for hippo that fade unless they are used."""
