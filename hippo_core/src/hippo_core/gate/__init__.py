"""The gate: the only way that hippo changes a note. Validate, review, snapshot, write, receipt."""
