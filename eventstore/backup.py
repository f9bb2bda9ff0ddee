"""The whole database into one file, and from it into an empty SQLite or Postgres."""

import secrets
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from alembic import command
from sqlalchemy import Connection, Executable, MetaData, Row, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.game.decider import Decision, decide
from domain.game.dice import KeyedDice
from domain.game.refusals import Refusal
from domain.game.system import Systems
from domain.game.transfer import Restore
from domain.game.turn import Actor
from domain.systems import SYSTEMS
from eventstore import backup_file, games, outbox, schema
from eventstore.database import Database
from eventstore.errors import AlreadyRunning, UnknownEvent
from eventstore.log import GameLog, log_of
from eventstore.migrate import alembic_config, known_revisions, revision_of
from eventstore.runners import Batches
from eventstore.writes import Write, commit

_BATCH = 200
# A row of these may take a megabyte.
_BULKY, _BULKY_BATCH = (schema.snapshots.name, schema.pictures.name, schema.tallies.name), 4

# Called with how much is done, and of how much.
Progress = Callable[[int, int], None]
# Gives the letter that tells a chat of its game's restore.
Notice = Callable[[int, Decision[Any]], str]


class NothingToBackUp(Exception):
    """The bot has never run on this database, so it is probably not the one that was meant."""


class NotEmpty(Exception):
    """The database already has games."""


class Restored(NamedTuple):
    as_of: datetime
    games: int
    unreadable: list[str]  # Games whose logs this release cannot read: kept, but not paused.


async def back_up(db: Database, path: Path, now: datetime, progress: Progress) -> int:
    """Everything as of one moment, with the bot running or not. Gives the number of games."""
    with backup_file.creating(path) as write:
        async with db.reading() as connection:
            revision = await connection.run_sync(revision_of)
            if revision is None:
                raise NothingToBackUp
            write(backup_file.HEADER | {"revision": revision, "at": schema.to_stamp(now)})
            tables = (await connection.run_sync(_tables_in)).tables
            sizes = {
                name: await connection.scalar(select(func.count()).select_from(table)) or 0
                for name, table in tables.items()
            }
            done = 0
            for name, table in tables.items():
                batch = _BULKY_BATCH if name in _BULKY else _BATCH
                query = select(table).execution_options(yield_per=batch)
                async with connection.stream(query) as result:
                    async for rows in result.partitions():
                        write({"table": name, "rows": list(map(_dumped, rows))})
                        done += len(rows)
                        progress(done, sum(sizes.values()))
    return sizes[schema.games.name]


async def restore(
    db: Database, path: Path, notice: Notice, progress: Progress, systems: Systems = SYSTEMS
) -> Restored:
    """In one transaction: whatever goes wrong, the database stays as it was."""
    header, size = backup_file.checked_header(path), path.stat().st_size  # noqa: ASYNC240
    async with db.sole_bot(on_wait=_refuse_to_wait), db.writing() as connection:
        await connection.run_sync(_start_afresh, header["revision"])
        tables = (await connection.run_sync(_tables_in)).tables
        for batch, position in backup_file.records(path):
            rows = list(map(_loaded, batch["rows"]))
            await connection.execute(insert(tables[batch["table"]]), rows)
            progress(position, size)
        await connection.run_sync(lambda sync: command.upgrade(alembic_config(sync), "head"))
        # The buttons of open menus carry these rows' ids rather than their game's key.
        await connection.execute(schema.questions.delete())
        as_of = schema.from_stamp(header["at"])
        restored = await _reopen_games(_Uncommitted(connection), as_of, notice, systems)
    await db.give_back_room()  # An earlier release kept every snapshot.
    return restored


def _dumped(row: Row[Any]) -> backup_file.Record:
    """JSON has no bytes. No other value is an object, so these are told apart on the way back."""
    return {
        column: {"base64": b64encode(value).decode()} if isinstance(value, bytes) else value
        for column, value in row._asdict().items()
    }


def _loaded(row: backup_file.Record) -> backup_file.Record:
    return {
        column: b64decode(value["base64"]) if isinstance(value, dict) else value
        for column, value in row.items()
    }


def _tables_in(connection: Connection) -> MetaData:
    """Our tables as this database has them, which may be as an earlier release made them."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in schema.metadata.tables)
    return found


def _start_afresh(connection: Connection, revision: str) -> None:
    if revision not in known_revisions(connection):
        raise backup_file.NewerBackup
    if revision_of(connection) is not None:
        if connection.scalar(select(schema.games.c.id).limit(1)):
            raise NotEmpty
        command.downgrade(alembic_config(connection), "base")
    command.upgrade(alembic_config(connection), revision)


async def _reopen_games(
    db: Database, as_of: datetime, notice: Notice, systems: Systems
) -> Restored:
    records, unreadable = await games.every_game(db), []
    letter_ids = count(max((id for id, _ in await outbox.waiting_letters(db)), default=0) + 1)
    for record in records:
        write = Write()
        games.change(write, record.id, button_key=games.random_key())
        try:
            log = log_of(db, record, systems)
            decision = await _pause_and_renew_dice(log, record.topic, write, as_of)
        except UnknownEvent:
            unreadable.append(record.id)
        else:
            if record.chat_id and not decision.game.ledger.ended:
                outbox.post_letter(write, next(letter_ids), notice(record.chat_id, decision))
        await commit(db, [write])
    return Restored(as_of, len(records), unreadable)


async def _pause_and_renew_dice(
    log: GameLog[Any], topic: int, write: Write, as_of: datetime
) -> Decision[Any]:
    head = await log.head()
    _, seeds = await games.load(log.db, log.game_id) or (None, {})
    dice = KeyedDice(seeds, secrets.token_hex)
    decision = decide(log.system, head.game, Restore(), Actor(None, topic), dice, as_of)
    if isinstance(decision, Refusal):
        raise decision
    log.append(write, head, decision.action, decision.game)
    games.keep_seeds(write, log.game_id, dice.seeds)
    return decision


def _refuse_to_wait() -> NoReturn:
    raise AlreadyRunning


class _Uncommitted(Database):
    """The store as seen from inside one open transaction."""

    def __init__(self, connection: AsyncConnection) -> None:
        self.engine = connection.engine
        self._connection = connection

    async def rows(
        self, query: Executable, values: Mapping[str, Any] | None = None
    ) -> Sequence[Row[Any]]:
        return (await self._connection.execute(query, values)).all()

    async def apply(self, batches: Batches) -> None:
        for statement, rows in batches.items():
            if rows:
                await self._connection.execute(statement, rows)
