"""What every rule system shares: characters, dice, game time, undo and secrets."""
