"""A game as a file: the chronicle, forum text or the log."""
