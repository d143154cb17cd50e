"""One scheduled runner for all of a machine's hippo workspaces."""
