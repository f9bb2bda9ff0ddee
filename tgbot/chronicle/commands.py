"""The commands that read a game back."""

from tgbot.chronicle.export.command import export
from tgbot.chronicle.history import pages, replay, session, stats
from tgbot.chronicle.importing.command import import_game
from tgbot.game.verbs import Verb

VERBS: tuple[Verb, ...] = (
    *pages.VERBS,
    *replay.VERBS,
    *session.VERBS,
    *stats.VERBS,
    export,
    import_game,
)
