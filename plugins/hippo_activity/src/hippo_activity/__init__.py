"""What the agents did: overview, fleet, incidents, xray, resume and card."""
