"""From an exported log to a new, paused game that waits for a chat.

Its rows are written in short transactions under an id that nothing refers to. The game's own row
comes last, so until then there is no game, and a refusal has only to sweep the rows away.
What a crash leaves is for `eventstore.orphans`.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from domain.game.decider import decide
from domain.game.dice import Dice
from domain.game.refusals import Refusal
from domain.game.state import Game
from domain.game.transfer import Import
from domain.game.turn import Actor
from eventstore import games, people
from eventstore.backup import Progress
from eventstore.database import Database
from eventstore.errors import StorageError
from eventstore.games import GameRecord
from eventstore.log import Entry, GameLog, Head
from eventstore.people import Person
from eventstore.rebuild import rebuild
from eventstore.writes import Write, commit
from tgbot.chronicle.importing.reader import BadLog, LogFile
from tgbot.chronicle.importing.rehearsal import Rehearsal
from tgbot.chronicle.importing.verify import DiceAudit
from tgbot.chronicle.pacing import Pacer
from tgbot.game.catalogue import Catalogue
from tgbot.game.russian import first_few, lines

logger = logging.getLogger(__name__)

_ID_LENGTH = 12
_CODE_LENGTH = 20
_ROWS_A_COMMIT = 200
_PASSES = 3
_MOST_NAMED = 20


def _blank_sheets(game: Game[Any]) -> str:
    names = [each.name for each in game.world.characters.values() if each.hidden]
    if not names:
        return ""
    return (
        f"⚠️ Это журнал без тайн, поэтому листы скрытых НПС пусты: {first_few(names, _MOST_NAMED)}. "
        "Полный журнал мастер получит в личном чате с ботом: /export json"
    )


def _lost_portraits(game: Game[Any]) -> str:
    """The group reads this, so a hidden character's portrait does not count."""
    has_any = any(each.portrait and not each.hidden for each in game.world.characters.values())
    return "🖼 Портретов в журнале нет. Пришлите их заново с подписью /bio" * has_any


class Importer:
    def __init__(
        self,
        db: Database,
        catalogue: Catalogue,
        path: Path,
        progress: Progress = lambda *_: None,
        occasion: str = "",
    ) -> None:
        """Run again on the same `occasion`, after a crash, it replaces what it made before."""
        self._db = db
        self._file = LogFile(path, {key: each.system for key, each in catalogue.presenters.items()})
        self._rehearse = Rehearsal(catalogue.presenters[self._file.system.key])
        id = sha256(occasion.encode()).hexdigest()[:_ID_LENGTH] if occasion else games.random_key()
        self._log = GameLog(db, id, self._file.system)
        self._progress = progress
        self._pacer = Pacer()
        self._seq = 1  # Of the action at hand.
        self._last_member = 0
        self.warning = ""  # What the file lacked, once it has been imported.

    async def run(self, dice: Dice, now: datetime) -> GameRecord:
        """Raises `BadLog`. The record's `button_key` is the code that gives the game a chat."""
        await self._verify()
        async with self._db.import_lock():
            return await self._take_in(dice, now)

    async def _take_in(self, dice: Dice, now: datetime) -> GameRecord:
        made = await games.load(self._db, self._log.game_id)
        if made and made[0].chat_id is not None:
            self._log = GameLog(self._db, games.random_key(), self._file.system)
        await self._sweep()
        try:
            with self._blaming_the_log():
                await self._store()
                return await self._open(await rebuild(self._log, examine=self._examine), dice, now)
        except BaseException:
            await self._sweep()
            raise

    async def _sweep(self) -> None:
        write = Write()
        games.erase(write, self._log.game_id)
        await commit(self._db, [write])

    async def _verify(self) -> None:
        audit = DiceAudit()
        for read in self._file.actions():
            audit.take(read)
            await self._passed(0, read.entry)

    async def _store(self) -> None:
        write, kept = Write(), set()
        for entry, _, posts, stored in self._file.actions():
            self._seq = entry.seq
            self._log.append_events(write, entry, stored)
            for post in posts:
                # A revealed note names its post a second time.
                if post.id not in kept:
                    kept.add(post.id)
                    people.keep_post(write, self._log.game_id, post)
            self._meet(entry.action.by, *entry.action.confidants, *(post.author for post in posts))
            if len(write.steps) >= _ROWS_A_COMMIT:
                await commit(self._db, [write])
                write = Write()
            await self._passed(1, entry)
        await commit(self._db, [write])
        self._seq = 1

    async def _examine(self, entry: Entry, before: Game[Any], game: Game[Any]) -> None:
        self._rehearse.action(entry.action, before, game)
        if game.ledger.gms is not before.ledger.gms or game.world is not before.world:
            self._meet(*game.ledger.gms, *{each.owner for each in game.world.characters.values()})
        self._seq = min(entry.last_seq + 1, self._file.header.count)
        await self._passed(2, entry)

    async def _open(self, head: Head[Any], dice: Dice, now: datetime) -> GameRecord:
        # Newcomers get the ids after the GM's, so none inherits an old member's secrets.
        system, gm = self._log.system, self._last_member + 1
        moment = self._file.header.exported_at
        decision = decide(system, head.game, Import(gm), Actor(gm), dice, moment)
        if isinstance(decision, Refusal):
            raise decision
        self._rehearse.table(decision.game, moment)
        blank = _blank_sheets(decision.game) if self._file.header.view == "public" else ""
        self.warning = lines(blank, _lost_portraits(decision.game))
        record = games.new_record(system.key, head.game.ledger.title, None, now)
        record = replace(record, id=self._log.game_id, button_key=games.random_key(_CODE_LENGTH))
        write = Write()
        games.create(write, record)
        self._log.append(write, head, decision.action, decision.game)
        games.keep_seeds(write, record.id, dice.seeds)
        people.enrol(write, record.id, Person(gm))
        await commit(self._db, [write])
        return record

    def _meet(self, *members: int | None) -> None:
        self._last_member = max([self._last_member, *filter(None, members)])

    async def _passed(self, passes_done: int, entry: Entry) -> None:
        count = self._file.header.count
        self._progress(passes_done * count + entry.last_seq, _PASSES * count)
        await self._pacer.give_way()

    @contextmanager
    def _blaming_the_log(self) -> Iterator[None]:
        """Events that no game could have made may break the rules' code in any way at all."""
        try:
            yield
        except (BadLog, StorageError, OSError):
            raise
        except Exception as error:
            logger.debug("An imported log failed at event %d", self._seq, exc_info=error)
            reads = self._file.actions()
            line = next(read.lines[0] for read in reads if read.entry.last_seq >= self._seq)
            raise BadLog(line, "такого действия в этой игре быть не могло") from error
