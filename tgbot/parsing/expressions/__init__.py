"""The dice language as people type it: «4к6 лучшие 3», «d20+5 с преимуществом против 15».

`reading` is the way in. Under it `scanner` finds where the expression ends and puts it into the
one spelling that `domain.dice.grammar` reads, with `pools` for the dice and `line` for its place.
"""
