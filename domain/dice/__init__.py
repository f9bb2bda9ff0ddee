"""The dice language.

An expression is a `tree`. The log holds it as the text that `notation` writes and `grammar` reads.
`bounds` makes every refusal before any die, `casting` rolls it, and `odds` counts its chances.
Only `play` knows of a game.
"""
