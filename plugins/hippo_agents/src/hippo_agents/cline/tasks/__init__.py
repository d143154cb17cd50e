"""Tasks: the format of Cline's older extension, which Roo Code inherited."""
