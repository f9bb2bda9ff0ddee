"""The bounds on a game. The log itself has none."""

from datetime import timedelta

CHARACTERS = 300
SEATS = 10  # Characters of one player.
TIMERS = 100
SCENES = 500  # With the closed ones, whose names the history needs.
THINGS = 50
COUNT = 1_000_000  # Of one thing, or on a counter.
COUNTERS = 20  # For each character, and as many for the game.
MACROS = 50  # For each person, and as many for everyone.
TABLES = 100
ENTRIES = 200
NAME = 64
REASON = 500
NOTE = 4096
POST = 40_000  # A recorded one: Telegram's longest, with room for its list marks and breaks.
MODIFIER = 1000
DURATION = timedelta(days=365)
