"""The shared commands, in the order in which the help lists them."""

from tgbot.game import newcomers, request_cards
from tgbot.game.commands import (
    characters,
    clocks,
    corrections,
    dice,
    games,
    help,
    masters,
    notes,
    refusals,  # noqa: F401 - registers its wordings
    rules,
    secrets,
    settings,
    things,
    waiting,
    welcome,
)

_FEATURES = (characters, dice, things, waiting, corrections, notes, secrets, clocks)
_SET_UP = (settings, masters, games, rules, welcome, help)

VERBS = (
    *(verb for feature in _FEATURES + _SET_UP for verb in feature.VERBS),
    request_cards.skip_answer,
    newcomers.join,
    newcomers.new_character,
)
