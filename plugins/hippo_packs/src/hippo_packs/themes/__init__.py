"""Theme packs, which set the dashboard's colours, fonts and sizes."""
