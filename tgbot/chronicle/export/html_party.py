"""The characters through the story: sheets for the slider, tracks and dice for the plots."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from domain.game.counters import counters_of
from domain.game.rolls import RollMade, caster_of
from domain.game.state import World
from tgbot.chronicle.export.changes import concerned_by
from tgbot.chronicle.export.html_plots import DicePlot, TrackPlot
from tgbot.chronicle.export.story import Beat
from tgbot.game.counter_text import MARK
from tgbot.game.party import sheet_body
from tgbot.game.presenter import Track
from tgbot.game.stage import AnyStage
from tgbot.markup import plain

Sheet = list[str]  # The name, then the lines. Empty once the character's making is undone.


def sheet_of(stage: AnyStage, id: int) -> Sheet:
    if id not in stage.world.characters:
        return []
    return [stage.name(id), *"\n".join(map(plain, sheet_body(stage, id))).splitlines()]


class Party:
    def __init__(self) -> None:
        self.tracks: defaultdict[int, dict[str, TrackPlot]] = defaultdict(dict)
        self.counters: dict[str, TrackPlot] = {}  # The game's own.
        self.dice: defaultdict[int, DicePlot] = defaultdict(DicePlot)
        self._shown: dict[int, Sheet] = {}
        self._stale: set[int] = set()
        self._followed: World[Any] | None = None
        self._plotted: World[Any] | None = None

    def follow(self, beat: Beat) -> None:
        """Call for every beat, told or not."""
        for roll in (event.roll for event in beat.action.all(RollMade)):
            # As in `/stats`, no undo takes a die back.
            for die in roll.dice:
                if die.sides == 100 and (caster := caster_of(roll)):
                    self.dice[caster].add(die.face)
        # Sheets are dear to draw.
        if (world := beat.stage.world) is not self._followed:
            self._stale |= beat.action.characters | concerned_by(self._followed, world)
            self._followed = world

    def changed_sheets(self, stage: AnyStage) -> dict[int, Sheet]:
        """Those that differ from when it was last called."""
        changed = {}
        for id in sorted(self._stale):
            if (sheet := sheet_of(stage, id)) != self._shown.get(id, []):
                changed[id] = self._shown[id] = sheet
        self._stale.clear()
        return changed

    def plot(self, beat: Beat, place: int) -> None:
        """Unlike the slider, a plot shows only what has stood."""
        stage = beat.lasting
        if stage.world is not self._plotted:
            concerned = beat.action.characters | concerned_by(self._plotted, stage.world)
            for id in concerned:
                if id in stage.world.characters and not stage.veiled(id):
                    self._plot(stage, id, place)
            _add(self.counters, _counter_tracks(stage, None), place)
            self._plotted = stage.world

    def _plot(self, stage: AnyStage, id: int, place: int) -> None:
        own = stage.presenter.tracks(stage, id)
        _add(self.tracks[id], (*own, *_counter_tracks(stage, id)), place)


def _add(plots: dict[str, TrackPlot], tracks: Iterable[Track], place: int) -> None:
    for track in tracks:
        if track.title not in plots:
            plots[track.title] = TrackPlot(track.title, track.value, track.value)
        plots[track.title].add(place, track)


def _counter_tracks(stage: AnyStage, character: int | None) -> Iterable[Track]:
    """By name alone, so that a line goes on unbroken when its counter is revealed."""
    counters = {each.name: each for each in counters_of(stage.world, character)}
    for name, each in counters.items():
        yield Track(f"{MARK} {name}" if character else name, each.value, (0, each.greatest or 0))
