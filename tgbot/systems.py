"""How each rule system speaks."""

from tgbot.game.catalogue import AnyPresenter
from tgbot.prison.presenter import PRISON_PRESENTER
from tgbot.stakes.presenter import STAKES_PRESENTER

PRESENTERS: tuple[AnyPresenter, ...] = (PRISON_PRESENTER, STAKES_PRESENTER)
