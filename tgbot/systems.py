"""The registry: how each rule system speaks, and the commands that they all share."""

from functools import cache

from tgbot.chronicle.commands import VERBS as CHRONICLE_VERBS
from tgbot.game.catalogue import AnyPresenter, Catalogue
from tgbot.game.commands.table import VERBS
from tgbot.prison.presenter import PRISON_PRESENTER
from tgbot.stakes.presenter import STAKES_PRESENTER

PRESENTERS: tuple[AnyPresenter, ...] = (PRISON_PRESENTER, STAKES_PRESENTER)


@cache
def catalogue_of(presenters: tuple[AnyPresenter, ...]) -> Catalogue:
    return Catalogue(VERBS + CHRONICLE_VERBS, presenters)
