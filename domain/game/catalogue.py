"""Every event type that a game's log may hold, by its stored name."""

from typing import Any

from domain.game import (
    characters,
    deadlines,
    fairness,
    fold,
    lifecycle,
    posts,
    requests,
    rolls,
    secrecy,
    sessions,
    things,
    timers,
    transfer,
)
from domain.game.events import Event, NumbersVeiled, events_in
from domain.game.system import System

_SHARED: tuple[type[Event], ...] = (
    NumbersVeiled,
    *events_in(characters, deadlines, fairness, fold, lifecycle, posts, requests),
    *events_in(rolls, secrecy, sessions, things, timers, transfer),
)


def event_types(system: System[Any]) -> dict[str, type[Event]]:
    return {kind.__name__: kind for kind in _SHARED + system.events if not kind.is_abstract}
