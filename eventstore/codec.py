"""Events and states to and from JSON."""

import json
from functools import cache
from typing import Any, Generic, NamedTuple

from pydantic import TypeAdapter

from domain.game.catalogue import event_types
from domain.game.events import Event
from domain.game.state import Game, S
from domain.game.system import System
from eventstore.errors import UnknownEvent


class Stored(NamedTuple):
    """An event as it was written. Dumping it again would add the fields gained since."""

    type: str
    version: int
    data: str


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def dump_event(event: Event) -> str:
    kind: type = type(event)
    return _adapter(kind).dump_json(event).decode()


def as_seen(stored: Stored, event: Event, seen: Event) -> Stored:
    """What `seen_by` left of an event, in the shape in which the event was stored."""
    if seen == event and (stored.version != event.version or stored.data == dump_event(event)):
        return stored
    kind: type = type(seen)
    dump = _adapter(kind).dump_python
    if kind is not type(event):  # A stand-in has no stored shape, so it gives only what is set.
        fields = dump(seen, mode="json", exclude_defaults=True)
    elif stored.version == event.version:
        fields = _cut(json.loads(stored.data), dump(event, mode="json"), dump(seen, mode="json"))
    else:  # Nothing tells where an earlier version kept the secret.
        fields = dump(seen, mode="json")
    return Stored(kind.__name__, seen.version, json.dumps(fields))


def _cut(stored: Any, whole: Any, seen: Any) -> Any:
    """`seen` less what `whole` has only by default. An unknown field may be a secret, and goes."""
    match stored, whole, seen:
        case dict(), dict(), dict():
            kept = (key for key in seen if key in stored or key not in whole)
            return {key: _cut(stored.get(key), whole.get(key), seen[key]) for key in kept}
        case [_, *_], [_, *_], list():
            # A list may have lost items, but they were all written in one shape.
            if not len(stored) == len(whole) == len(seen):
                return [_cut(stored[0], whole[0], item) for item in seen]
            return list(map(_cut, stored, whole, seen))
    return seen


class Codec(Generic[S]):
    def __init__(self, system: System[S]) -> None:
        self._events: dict[str, type[Event]] = event_types(system)
        # Those that leave no trace in the state, such as a recorded post.
        self.traceless = [
            name
            for name, kind in self._events.items()
            if kind.quiet and kind.apply is Event.apply and kind.record is Event.record
        ]
        self._state = _adapter(Game[system.state_type])  # type: ignore[name-defined]

    def load_event(self, name: str, version: int, data: str) -> Event:
        kind = self._events.get(name)
        if kind is None or version > kind.version:
            raise UnknownEvent(f"{name} v{version}")
        stored: type = kind
        try:
            step = version
            while step < kind.version:
                data, step = json.dumps(kind.upcasters[step](json.loads(data))), step + 1
            event: Event = _adapter(stored).validate_json(data)
        except Exception:  # Damaged fields may break an upcaster in any way at all.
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
