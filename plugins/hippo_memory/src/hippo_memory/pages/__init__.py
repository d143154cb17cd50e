"""This plugin's pages on the dashboard."""
