"""A library for plugins that read an agent's history, edit its settings or run it."""
