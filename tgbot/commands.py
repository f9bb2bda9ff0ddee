"""The command table: the shared commands, and each system's own."""

from functools import cache

from tgbot.chronicle.commands import VERBS as CHRONICLE_VERBS
from tgbot.game.catalogue import AnyPresenter, Catalogue
from tgbot.game.commands.table import VERBS


@cache
def catalogue_of(presenters: tuple[AnyPresenter, ...]) -> Catalogue:
    return Catalogue(VERBS + CHRONICLE_VERBS, presenters)
