"""Vitality and sanity. The GM moves them, and nothing follows from them by itself."""

from collections.abc import Iterable
from dataclasses import replace

from domain.game.events import SheetEvent
from domain.game.refusals import OutOfRange, Refusal
from domain.game.state import World
from domain.game.turn import GmCommand, Turn
from domain.game.value import put
from domain.stakes.state import LARGEST_TRACK, Campaign, Gauge, Track, with_sheet


class TrackChanged(SheetEvent):
    gauge: Gauge
    before: Track
    after: Track
    reason: str = ""

    @property
    def empties(self) -> bool:
        return self.before.current > 0 == self.after.current

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        sheet = world.system.sheet(self.character)
        tracks = put(sheet.tracks, self.gauge, self.after)
        return with_sheet(world, self.character, replace(sheet, tracks=tracks))

    def changes(self) -> Iterable[str]:
        return (f"{self.gauge}:{self.character}",)


class AboveGreatest(Refusal):
    character: int
    gauge: Gauge


class ShiftTrack(GmCommand):
    """Stops at zero and at the greatest value."""

    characters: tuple[int, ...]
    gauge: Gauge
    by: int
    reason: str = ""

    def decide(self, turn: Turn[Campaign]) -> None:
        for character in self.characters:
            track = turn.state.sheet(turn.living(character).id).track(self.gauge)
            current = max(0, min(track.current + self.by, track.greatest))
            set_track(turn, character, self.gauge, Track(current, track.greatest), self.reason)


class SetTrack(GmCommand):
    characters: tuple[int, ...]
    gauge: Gauge
    current: int
    greatest: int | None = None
    reason: str = ""

    def decide(self, turn: Turn[Campaign]) -> None:
        for character in self.characters:
            track = turn.state.sheet(turn.living(character).id).track(self.gauge)
            greatest = track.greatest if self.greatest is None else self.greatest
            if self.greatest is None and turn.character(character).hidden:
                greatest = max(greatest, self.current)  # A refusal would betray the old one.
            set_track(turn, character, self.gauge, Track(self.current, greatest), self.reason)


def set_track(
    turn: Turn[Campaign],
    character: int,
    gauge: Gauge,
    track: Track,
    reason: str = "",
    *,
    in_play: bool = True,
) -> None:
    if track.current < 0 or not 1 <= track.greatest <= LARGEST_TRACK:
        raise OutOfRange(1, LARGEST_TRACK)
    if track.current > track.greatest:
        raise AboveGreatest(character, gauge)
    before = turn.state.sheet(character).track(gauge)
    # «Nothing changes» would tell the table that a hidden character is at zero, or unhurt.
    if track != before or (in_play and turn.character(character).hidden):
        turn.emit(TrackChanged(character, gauge, before, track, reason))
