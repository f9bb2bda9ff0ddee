"""What every unit of work may use."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from aiogram import Bot

from domain.game.dice import Dice
from eventstore import people
from eventstore.database import Database
from eventstore.games import GameRecord
from tgbot.clock import Clock
from tgbot.engine.game_cache import GameCache
from tgbot.engine.throttle import Throttle
from tgbot.game.catalogue import Catalogue
from tgbot.game.odds_worker import OddsWorker
from tgbot.transport.update_filter import UpdateFilter

# From a game's live secrets.
DiceMaker = Callable[[Mapping[str, str]], Dice]


@dataclass(frozen=True)
class Services:
    db: Database
    bot: Bot
    clock: Clock
    dice: DiceMaker
    catalogue: Catalogue
    cache: GameCache
    filter: UpdateFilter
    throttle: Throttle
    spool: Path
    overloaded: Callable[[int], bool]
    is_on_its_way: Callable[[int, str], bool]  # Of a card, by its chat and key.
    odds: OddsWorker = field(default_factory=OddsWorker)
    long_jobs: Counter[int] = field(default_factory=Counter)  # How many each chat has waiting.

    async def seats_of(self, user_id: int) -> list[tuple[GameRecord, bool]]:
        """As `people.seats_of`, in the groups that the bot serves."""
        seats = await people.seats_of(self.db, user_id)
        return [seat for seat in seats if self.filter.serves(seat[0].chat_id)]
