"""Default storage for hippo: a folder store, a SQLite archive and a tantivy index."""
