"""Whose sheets a change of the world may show on, found by comparing the two and drawing none."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any

from domain.game.state import World


def concerned_by(before: World[Any] | None, after: World[Any]) -> set[int]:
    """Characters of either world. It may give too many."""
    if before is None:
        return set(after.characters)
    if before is after:
        return set()
    were, are = before.characters, after.characters
    changed = _changed_keys(were, are)
    # A sheet may name another character, as one who is held.
    is_renamed = any(were[id].name != are[id].name for id in changed if id in were and id in are)
    if is_renamed or before.house_rules != after.house_rules or _is_common(before, after):
        return {*were, *are}
    for name, part in vars(after).items():
        if name != "characters":
            changed.update(_ids(getattr(before, name), part))
    return {id for id in changed if id in are or id in were}


def _is_common(before: World[Any], after: World[Any]) -> bool:
    """Whether the system has changed something that is everyone's, such as the chapter."""
    if before.system is after.system:
        return False
    pairs = zip(vars(before.system).values(), vars(after.system).values(), strict=True)
    return any(not (_is_listing(old) and _is_listing(new)) and old != new for old, new in pairs)


def _is_listing(part: object) -> bool:
    if isinstance(part, dict):
        return isinstance(next(iter(part), 0), int)
    return isinstance(part, tuple) and all(map(is_dataclass, part[:1]))


def _changed_keys(old: dict[Any, Any], new: dict[Any, Any]) -> set[Any]:
    changed = {key for key, own in new.items() if (was := old.get(key)) is not own and was != own}
    return changed | (old.keys() ^ new.keys())


def _ids(old: Any, new: Any) -> Iterator[Any]:
    """What may name a character where the two differ. Either is None if it has come or gone."""
    either = old if new is None else new
    if old is new:
        return
    if isinstance(either, dict):
        old, new = old or {}, new or {}
        for key in _changed_keys(old, new):
            sides = old.get(key), new.get(key)
            if isinstance(key, int):
                yield from (each for each in (key, *sides) if isinstance(each, int))
            yield from _ids(*sides)
    elif isinstance(either, tuple):
        old, new = ({id(each): each for each in side or ()} for side in (old, new))
        for item in map((old | new).get, old.keys() ^ new.keys()):
            yield from (item,) if isinstance(item, int) else _ids(None, item)
    elif is_dataclass(either) and old != new:
        yield from (getattr(side, "character", None) for side in (old, new))
        for name in vars(either):
            yield from _ids(getattr(old, name, None), getattr(new, name, None))
