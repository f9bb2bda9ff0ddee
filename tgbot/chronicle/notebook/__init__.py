"""`/notes`: the part of the history that is one person's notes and secrets."""
