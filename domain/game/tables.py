"""Tables to roll on, and lots. The dice are cast in `domain.dice.play.lots`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game import limits
from domain.game.events import Event
from domain.game.refusals import Refusal, TooMany
from domain.game.saved import require_not_open, with_saved
from domain.game.state import Table, World, name_key
from domain.game.turn import GmCommand, Turn, require_length
from domain.game.value import without


class TableWritten(Event):
    table: Table

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, tables=with_saved(world.tables, self.table))

    def changes(self) -> Iterable[str]:
        return (f"table:{self.table.key}",)

    def revealed(self) -> Event:
        return TableWritten(replace(self.table, secret=False))


class TableDeleted(Event):
    name: str

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, tables=without(world.tables, name_key(self.name)))

    def changes(self) -> Iterable[str]:
        return (f"table:{name_key(self.name)}",)


class TableRolled(Event):
    """Its dice follow it in the same action."""

    name: str
    entry: str  # With its own dice rolled.
    faces: tuple[int, ...] = ()  # Of those that picked it.
    total: int | None = None

    def revealed(self) -> Event:
        return self


class LotDrawn(Event):
    """Its die follows it in the same action."""

    choices: tuple[str, ...]
    face: int
    reason: str = ""

    def revealed(self) -> Event:
        return self


class NoSuchTable(Refusal):
    name: str


def table_named(world: World[Any], name: str) -> Table:
    if table := world.tables.get(name_key(name)):
        return table
    raise NoSuchTable(name)


class WriteTable(GmCommand):
    """It takes the place of a table of that name, if both are open or both secret."""

    can_be_secret = True
    is_play = False

    table: Table

    def decide(self, turn: Turn[Any]) -> None:
        require_length("name", self.table.name, limits.NAME)
        if len(self.table.entries) > limits.ENTRIES:
            raise TooMany("entries", limits.ENTRIES)
        table = replace(self.table, secret=turn.secret)
        if turn.secret:
            require_not_open(turn.world.tables, table.key)
        if len(with_saved(turn.world.tables, table)) > limits.TABLES:
            raise TooMany("tables", limits.TABLES)
        turn.emit(TableWritten(table))


class DeleteTable(GmCommand):
    """A secret one goes in secret."""

    can_be_secret = True
    is_play = False

    name: str

    def decide(self, turn: Turn[Any]) -> None:
        table = table_named(turn.world, self.name)
        if turn.secret:
            require_not_open(turn.world.tables, table.key)
        turn.secret = table.secret
        turn.emit(TableDeleted(table.name))
