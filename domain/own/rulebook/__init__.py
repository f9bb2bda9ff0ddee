"""What a GM's own rules mean. Nothing here knows of a game.

`model` is the `Rulebook` that the log keeps, and `formulas` works its formulas out. `sheets` gives
a character's numbers and states, `rolls` prepares, casts and judges a roll, `changes` moves a
track, and `odds` counts chances.
"""
