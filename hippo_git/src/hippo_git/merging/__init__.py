"""The merge driver for notes: git's own merge, in which two appends do not conflict."""
