"""This plugin's commands."""
