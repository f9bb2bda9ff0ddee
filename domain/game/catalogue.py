"""Every event type that a game's log may hold, by its stored name."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from domain import game
from domain.game.events import Event, events_in
from domain.game.system import System


def event_types(system: System[Any]) -> dict[str, type[Event]]:
    """The system's own, and all that the modules of this package define."""
    shared = (import_module(each.name) for each in iter_modules(game.__path__, "domain.game."))
    kinds = (*events_in(*shared), *system.events)
    return {kind.__name__: kind for kind in kinds if not kind.is_abstract}
