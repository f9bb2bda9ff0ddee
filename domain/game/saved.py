"""What macros and tables share: an open one and a secret one never take each other's place."""

from dataclasses import replace
from itertools import count
from typing import TypeVar

from domain.game import limits
from domain.game.refusals import Refusal
from domain.game.state import Macro, Table
from domain.game.value import put, without

Saved = TypeVar("Saved", Macro, Table)


class NameIsOpen(Refusal):
    """The group would see the open one vanish."""

    name: str


def require_not_open(saved: dict[str, Saved], key: str) -> None:
    """Before a secret action rewrites or deletes what has this key."""
    if (known := saved.get(key)) and not known.secret:
        raise NameIsOpen(known.name)


def with_saved(saved: dict[str, Saved], new: Saved) -> dict[str, Saved]:
    """A secret namesake of an open one is renamed: a question in the group would betray it."""
    old = saved.get(new.key)
    if old is None or new.secret or not old.secret:
        return put(saved, new.key, new)
    # Last, as any new one is, since its place in the group's list would betray it too.
    saved = put(without(saved, old.key), new.key, new)
    if replace(old, secret=False) == new:  # It is revealed.
        return saved
    names = (old.name[: limits.NAME - len(mark)] + mark for mark in map("_{}".format, count(2)))
    renamed = (replace(old, name=name) for name in names)
    aside = next(each for each in renamed if each.key not in saved)
    return put(saved, aside.key, aside)
