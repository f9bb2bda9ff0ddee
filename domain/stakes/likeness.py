"""A sheet as events: for a copy of a character, and for one who comes on stage."""

from collections.abc import Iterator

from domain.game.events import Event
from domain.stakes.sheets import ClassChosen, LevelChanged, TraitChanged
from domain.stakes.state import Gauge, Sheet, Track
from domain.stakes.tracks import TrackChanged


def written(sheet: Sheet, character: int, *, unhurt: bool) -> Iterator[Event]:
    if sheet.class_name:
        yield ClassChosen(character, "", sheet.class_name)
    if sheet.level:
        yield LevelChanged(character, 0, sheet.level)
    yield from (TraitChanged(character, None, trait) for trait in sheet.traits)
    for gauge in Gauge:
        track = sheet.track(gauge)
        track = Track(track.greatest, track.greatest) if unhurt else track
        if track != Track():
            yield TrackChanged(character, gauge, Track(), track)
