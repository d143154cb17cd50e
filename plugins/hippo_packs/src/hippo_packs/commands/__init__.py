"""The commands `add`, `packs` and `registry`."""
