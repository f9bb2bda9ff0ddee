"""The commands, wording and cards of a game played by a GM's own rules."""
