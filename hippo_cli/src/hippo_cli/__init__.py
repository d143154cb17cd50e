"""The hippo command, assembled from the installed plugins."""
