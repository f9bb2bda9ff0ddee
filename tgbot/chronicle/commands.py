"""The commands that read a game back."""

from tgbot.chronicle import history, replay, session, stats
from tgbot.chronicle.export_command import export
from tgbot.chronicle.import_command import import_game
from tgbot.game.verbs import Verb

VERBS: tuple[Verb, ...] = (
    *history.VERBS,
    *replay.VERBS,
    *session.VERBS,
    *stats.VERBS,
    export,
    import_game,
)
