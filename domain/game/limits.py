"""The bounds on a game. The log itself has none."""

from datetime import timedelta

CHARACTERS = 300
TIMERS = 100
THINGS = 50
MACROS = 50  # For each person, and as many for everyone.
TABLES = 100
ENTRIES = 200
NAME = 64
REASON = 500
NOTE = 4096
MODIFIER = 1000
DURATION = timedelta(days=365)
