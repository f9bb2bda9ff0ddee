"""The commands of every game: one module a feature, with its wording."""
