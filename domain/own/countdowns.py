"""A state's deadline: what it does when it passes, and a rescue from it."""

from collections.abc import Iterable
from datetime import timedelta

from domain.game.characters import die
from domain.game.deadlines import deadline_key
from domain.game.state import Deadline, World
from domain.game.turn import GmCommand, Turn
from domain.game.value import put
from domain.own.consequences import suffer
from domain.own.rulebook.model import Countdown, Rulebook, named
from domain.own.state import OwnGame, Toll, with_written
from domain.own.tracks import (
    Cause,
    UnseenIfHidden,
    count_down,
    counting_down,
    shifts_in,
    take_back,
)

# States may lead to one another in a ring, and a skip of a year must still end. After so many
# events of one action, a new deadline counts from the skip's end.
_LONGEST_CHAIN = 200


class TollTaken(UnseenIfHidden):
    kind: str
    toll: Toll

    def apply(self, world: World[OwnGame]) -> World[OwnGame]:
        tolls = put(world.system.written(self.character).tolls, self.kind, self.toll)
        return with_written(world, self.character, tolls=tolls)

    def changes(self) -> Iterable[str]:
        return (deadline_key(f"{self.kind}.{self.character}"),)


def countdown_of(rules: Rulebook, deadline: Deadline) -> Countdown | None:
    found = named(rules.states, deadline.name)
    return found.countdown if found else None


def pass_deadline(turn: Turn[OwnGame], deadline: Deadline, at: timedelta) -> None:
    """It only rings if an undo has left it running with its state gone."""
    who = deadline.character
    assert who is not None
    state = counting_down(turn.state.sheet(who)).get(deadline.kind)
    if state is None or state.countdown is None:
        return
    start = len(turn.events)
    since = at if start < _LONGEST_CHAIN else None
    for change in state.countdown.changes:
        suffer(turn, who, change, Cause.DEADLINE, state.name, since=since)
    if state.countdown.changes:
        toll = Toll(deadline.number, shifts_in(turn.events[start:], Cause.DEADLINE))
        turn.emit(TollTaken(who, deadline.kind, toll))
    if state.countdown.kills:
        die(turn, who, at=at)


def rescue(turn: Turn[OwnGame], deadline: Deadline) -> None:
    """The state goes on holding, with no deadline, until its condition ends."""
    assert deadline.character is not None
    toll = turn.state.written(deadline.character).tolls.get(deadline.kind)
    if toll and toll.number == deadline.number:
        take_back(turn, deadline.character, toll.shifts)


class CountDownAgain(GmCommand):
    """For a state that still holds after its deadline has passed or been stopped."""

    character: int
    kind: str

    def decide(self, turn: Turn[OwnGame]) -> None:
        sheet = turn.state.sheet(turn.living(self.character).id)
        if state := counting_down(sheet).get(self.kind):
            count_down(turn, self.character, state)
