"""The part of `verify` that checks notes and documents against the code, section by section."""
