"""An exported log, checked and made into a game."""
