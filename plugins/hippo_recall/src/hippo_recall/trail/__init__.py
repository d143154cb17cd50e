"""The trail: which sessions worked on which files, branches and subjects, quick to ask."""
