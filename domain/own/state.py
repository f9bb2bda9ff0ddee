"""What a game with its own rules keeps. A sheet's other numbers, and its states, are derived."""

from dataclasses import field, replace
from functools import lru_cache
from typing import Any
from zlib import crc32

from domain.challenges import Challenge
from domain.game.state import World, name_key
from domain.game.value import Value, put
from domain.own.rulebook.model import Outcome, RollRule, Rulebook
from domain.own.rulebook.sheets import Sheet, sheet_of

# What a game has until its first action, which brings the real ones.
NO_RULES = Rulebook((RollRule("d100", outcomes=(Outcome("?"),)),))

_Pairs = tuple[tuple[str, int], ...]
Shifts = _Pairs  # Tracks, and how far each was moved.


class Toll(Value):
    """What a deadline did to the tracks, for a rescue to take back."""

    number: int  # The deadline's.
    shifts: Shifts


class Written(Value):
    """A sheet as it is stored. It keeps what the present rules do not know."""

    numbers: dict[str, int] = field(default_factory=dict)  # A track's is its greatest value.
    levels: dict[str, int] = field(default_factory=dict)  # By `name_key`.
    tolls: dict[str, Toll] = field(default_factory=dict)  # By the deadline's kind.

    def spelling(self, name: str) -> str | None:
        key = name_key(name)
        return next((each for each in self.numbers if name_key(each) == key), None)


class OwnGame(Value):
    rules: Rulebook = NO_RULES  # Less the file's text, which every snapshot would repeat.
    edition: int = 0  # The number of the action that brought them, and that has the text.
    sheets: dict[int, Written] = field(default_factory=dict)
    challenges: dict[int, Challenge] = field(default_factory=dict)

    def written(self, character: int) -> Written:
        return self.sheets.get(character) or Written()

    def sheet(self, character: int) -> Sheet:
        written = self.written(character)
        return _derived(self.rules, tuple(written.numbers.items()), tuple(written.levels.items()))


@lru_cache(maxsize=2048)
def _derived(rules: Rulebook, numbers: _Pairs, levels: _Pairs) -> Sheet:
    """Most rolls leave a sheet as it is, so the next one finds it worked out."""
    return sheet_of(rules, dict(numbers), dict(levels))


def with_written(world: World[OwnGame], character: int, **changes: Any) -> World[OwnGame]:
    state = world.system
    sheets = put(state.sheets, character, replace(state.written(character), **changes))
    return replace(world, system=replace(state, sheets=sheets))


def sheet_key(character: int, part: str = "", name: str = "") -> str:
    """With no part, the start that all the keys of this sheet share."""
    return f"sheet:{character}:{part and f'{part}:{name_key(name)}'}"


def tag_of(name: str) -> int:
    """Stands for a name on a button, which has no room for it. It outlives a change of rules."""
    return crc32(name_key(name).encode())
