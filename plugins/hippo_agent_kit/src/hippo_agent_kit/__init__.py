"""A library for plugins that read an agent's calls, edit its settings or run it."""
