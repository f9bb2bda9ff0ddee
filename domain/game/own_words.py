"""The names that a group gives to its system's stats, castes and tracks."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game import limits
from domain.game.events import Event
from domain.game.state import World
from domain.game.turn import GmCommand, Turn, require_length
from domain.game.value import put, without

# Earlier names are still understood, since macros and habits hold them.
NAMES_KEPT = 5


class TermRenamed(Event):
    """An empty name is the book's."""

    term: str
    before: str
    after: str

    def apply(self, world: World[Any]) -> World[Any]:
        if not self.after:
            return replace(world, own_words=without(world.own_words, self.term))
        names = tuple(dict.fromkeys((self.after, *world.own_words.get(self.term, ()))))
        return replace(world, own_words=put(world.own_words, self.term, names[:NAMES_KEPT]))

    def changes(self) -> Iterable[str]:
        return (f"term:{self.term}",)


class RenameTerm(GmCommand):
    """With no name, the term goes back to the book's, and the group's names are forgotten."""

    is_play = False

    term: str
    name: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        require_length("name", self.name, limits.NAME)
        before = turn.world.own_words.get(self.term, ("",))[0]
        if self.name != before:
            turn.emit(TermRenamed(self.term, before, self.name))
