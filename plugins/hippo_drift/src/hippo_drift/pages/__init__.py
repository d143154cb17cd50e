"""The dashboard's page on drift."""
