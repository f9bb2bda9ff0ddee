"""The commands and cards of every game, and the kit that a system builds its own with."""
