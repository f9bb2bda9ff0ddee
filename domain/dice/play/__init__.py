"""The commands that roll the dice language in a game. Their events are in `domain.game`."""
