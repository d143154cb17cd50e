"""hippo's history on PostgreSQL, for a fleet of machines."""
