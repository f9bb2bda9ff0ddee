"""A system whose rules are a GM's own, read from a file."""
