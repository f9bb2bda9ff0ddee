"""Which rule systems the command line knows. No other command asks a registry."""

from typing import TYPE_CHECKING

from domain.systems import SYSTEMS

if TYPE_CHECKING:
    from tgbot.game.catalogue import Catalogue

RULES = SYSTEMS


def catalogue() -> "Catalogue":
    """Their wording is slow to import, so only the commands that speak it ask for this."""
    from tgbot.systems import PRESENTERS, catalogue_of

    return catalogue_of(PRESENTERS)
