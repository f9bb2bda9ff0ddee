"""The way of a command: from a stored input to one commit."""
