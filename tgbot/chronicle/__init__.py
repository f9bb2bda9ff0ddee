"""Reading a game back: history, replay, statistics, exports and imports."""
