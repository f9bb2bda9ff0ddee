"""What every visit may use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from aiogram import Bot

from domain.game.dice import Dice
from eventstore.database import Database
from tgbot.clock import Clock
from tgbot.engine.tables import Tables
from tgbot.engine.throttle import Throttle
from tgbot.game.catalogue import Catalogue
from tgbot.transport.sieve import Sieve

# From a game's live secrets.
DiceMaker = Callable[[Mapping[str, str]], Dice]


@dataclass(frozen=True)
class Services:
    db: Database
    bot: Bot
    clock: Clock
    dice: DiceMaker
    catalogue: Catalogue
    tables: Tables
    sieve: Sieve
    throttle: Throttle
    spool: Path
    overloaded: Callable[[int], bool]
