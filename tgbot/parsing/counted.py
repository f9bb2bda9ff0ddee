"""A counted name: «3 вертухая» and «вертухаи x3» are three, each called Вертухай."""

import re

from tgbot.parsing.declension import singular
from tgbot.parsing.numbers import SPELLED, integer
from tgbot.parsing.text import capitalized, fold_in_place

_COUNT = re.compile(
    rf"(?:[xх×] ?)?(?P<count>[0-9]{{1,3}}+|{SPELLED}|(?P<group>четверо|пятеро|шестеро))"
    r"(?: ?(?P<times>[xх×*]|шт\.?))? (?=[^\W\d_])"
)
_GROUPS = {"четверо": 4, "пятеро": 5, "шестеро": 6}


def split_count(typed: str) -> tuple[str, int | None]:
    found = _COUNT.match(fold_in_place(typed))
    if not found:
        return typed, None
    name = typed[found.end() :]
    if found["count"].isalpha() and typed[0].isupper() and name[0].isupper():
        return typed, None  # «Три Пальца»
    return capitalized(singular(name)), _GROUPS.get(found["group"]) or integer(found["count"])


def one_of(name: str) -> str:
    """The name of each, where the count stands after it."""
    one = singular(name, after_a_number=False)
    return name if one == name else capitalized(one)
