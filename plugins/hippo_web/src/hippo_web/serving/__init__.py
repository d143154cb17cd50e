"""`hippo serve`: one workspace for people and agents on other machines, who hold keys."""
