"""A workspace's session records: what each session touched, and what it handed off."""
