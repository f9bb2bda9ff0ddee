"""The bounds on one roll. `DICE_CAST` and `EXPLOSIONS` also decide how a stored roll recomputes."""

DICE_TYPED = 100
DICE_CAST = 500
FEWEST_SIDES = 2
MOST_SIDES = 1000
EXPLOSIONS = 20  # More dice for each one that explodes.
RESULTS = 20
BRACKETS = 10
LENGTH = 300
STORED_LENGTH = 4 * LENGTH  # The stored form spells out what typing may leave out.
VALUE = 10**9  # Of a total, and of every step towards it.
