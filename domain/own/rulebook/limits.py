"""The bounds on a rulebook. With those of the dice language, they bound every sheet and roll."""

BYTES = 64 * 1024
STATS = 100
TRACKS = 20
STATES = 50
ROLLS = 30
OUTCOMES = 20  # Of one roll.
DIFFICULTIES = 20  # Named ones, of one roll.
CHANGES = 5  # That follow one outcome or deadline.
ALIASES = 10
NAME = 64
DESCRIPTION = 1000
NUMBER = 1_000_000  # As written in a formula with no dice.
TERMS = 5000  # Numbers, names, dice and brackets in all the formulas together.
SPELLED = 250_000  # Characters in all of them, as they are stored. No file comes to so many.
