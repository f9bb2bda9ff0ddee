"""The shared commands, in the order in which the help lists them."""

from tgbot.game import copies, narrowing, newcomers, request_cards, sheets
from tgbot.game.commands import (
    adjustments,
    away,
    bio,
    characters,
    clocks,
    corrections,
    counters,
    dice,
    fair,
    games,
    giving,
    help,
    leavers,
    lots,
    macros,
    masters,
    note_changes,
    notes,
    odds,
    off_stage,
    portraits,
    refusals,  # noqa: F401 - registers its wordings
    retirement,
    rules,
    scenes,
    seats,
    secrets,
    settings,
    successors,
    tables,
    things,
    topics,
    waiting,
    welcome,
    whispers,
)
from tgbot.game.verbs import verbs_in

_PLAY = (
    characters,
    bio,
    portraits,
    retirement,
    off_stage,
    seats,
    successors,
    leavers,
    dice,
    fair,
    things,
    giving,
    counters,
    waiting,
    scenes,
    away,
    corrections,
    adjustments,
    notes,
    note_changes,
    whispers,
    secrets,
    clocks,
)
_DICE = (odds, macros, tables, lots)
_SET_UP = (settings, masters, games, topics, rules, welcome, help)

VERBS = verbs_in(*_PLAY, *_DICE, *_SET_UP, request_cards, newcomers, sheets, copies, narrowing)
