"""Events and states to and from JSON."""

from functools import cache
from typing import Any, Generic

from pydantic import TypeAdapter, ValidationError

from domain.game.catalogue import event_types
from domain.game.events import Event
from domain.game.state import Game, S
from domain.game.system import System
from eventstore.errors import UnknownEvent


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def dump_event(event: Event) -> str:
    kind: type = type(event)
    return _adapter(kind).dump_json(event).decode()


class Codec(Generic[S]):
    def __init__(self, system: System[S]) -> None:
        self._events: dict[str, type[Event]] = event_types(system)
        self._state = _adapter(Game[system.state_type])  # type: ignore[name-defined]

    def load_event(self, name: str, version: int, data: str) -> Event:
        kind = self._events.get(name)
        if kind is None or kind.version != version:
            raise UnknownEvent(f"{name} v{version}")
        stored: type = kind
        try:
            event: Event = _adapter(stored).validate_json(data)
        except ValidationError:
            raise UnknownEvent(f"{name} v{version}") from None
        return event

    def dump_state(self, game: Game[S]) -> str:
        return self._state.dump_json(game).decode()

    def load_state(self, data: str) -> Game[S]:
        game: Game[S] = self._state.validate_json(data)
        return game


@cache
def codec_for(system: System[S]) -> Codec[S]:
    return Codec(system)
