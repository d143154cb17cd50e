"""The one search: an index finds candidates, and everything is ranked here on one scale."""
