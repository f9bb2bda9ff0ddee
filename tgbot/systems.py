"""The registry: how each rule system speaks, and the commands that they all share."""

from functools import cache

from tgbot.chronicle.export import command as export
from tgbot.chronicle.history import catchup, pages, replay, session, stats
from tgbot.chronicle.importing import command as importing
from tgbot.chronicle.notebook import pages as notebook
from tgbot.game.catalogue import AnyPresenter, Catalogue
from tgbot.game.commands.table import VERBS
from tgbot.game.verbs import verbs_in
from tgbot.own.presenter import OWN_PRESENTER
from tgbot.prison.presenter import PRISON_PRESENTER
from tgbot.stakes.presenter import STAKES_PRESENTER

PRESENTERS: tuple[AnyPresenter, ...] = (PRISON_PRESENTER, STAKES_PRESENTER, OWN_PRESENTER)


@cache
def catalogue_of(presenters: tuple[AnyPresenter, ...]) -> Catalogue:
    readers = verbs_in(notebook, pages, catchup, replay, session, stats, export, importing)
    return Catalogue(VERBS + readers, presenters)
