"""hippo's dashboard, and a server for a team."""
