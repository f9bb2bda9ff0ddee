"""The shared commands, in the order in which the help lists them."""

from tgbot.game import newcomers, request_cards
from tgbot.game.commands import (
    characters,
    clocks,
    corrections,
    dice,
    fair,
    games,
    help,
    masters,
    notes,
    refusals,  # noqa: F401 - registers its wordings
    rules,
    secrets,
    settings,
    successors,
    things,
    waiting,
    welcome,
)
from tgbot.game.verbs import verbs_in

_PLAY = (characters, successors, dice, fair, things, waiting, corrections, notes, secrets, clocks)
_SET_UP = (settings, masters, games, rules, welcome, help)

VERBS = verbs_in(*_PLAY, *_SET_UP, request_cards, newcomers)
