"""Every event's stored names, as lines that a later release must still have."""

from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from typing import get_args, get_type_hints

from domain.game.catalogue import event_types
from domain.systems import SYSTEMS


def event_shapes():
    """By system and class: an enum's values, or a class's fields with «!» after the required."""
    shapes = {}
    for key, system in SYSTEMS.items():
        found = shapes[key] = {}
        for kind in event_types(system).values():
            _describe(kind, found)
    return shapes


def breaks(then, now):
    """The classes that can no longer be read as they were stored."""
    return [name for name in then if name not in now or not _reads(then[name], now[name])]


def _reads(then, now):
    then, now = set(then.split()), set(now.split())
    kept = {each.rstrip("!") for each in then} <= {each.rstrip("!") for each in now}
    return kept and {each for each in now if each.endswith("!")} <= then


def _describe(kind, found):
    for argument in get_args(kind):
        _describe(argument, found)
    if isinstance(kind, type) and issubclass(kind, Enum):
        found[kind.__name__] = " ".join(str(member.value) for member in kind)
    elif is_dataclass(kind) and kind.__name__ not in found:
        found[kind.__name__] = " ".join(
            each.name + "!" * (each.default is MISSING and each.default_factory is MISSING)
            for each in fields(kind)
        )
        hints = get_type_hints(kind)
        for each in fields(kind):
            _describe(hints[each.name], found)
