"""The names of things in Russian: «сигарета», «2 сигареты» and «5 сигарет» are one thing.

Only deciding and wording consult the dictionary. Events hold the names that came of it.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from domain.game.state import name_key

_WORD = re.compile(r"[а-яё]{2,}", re.IGNORECASE)
_ENDING = re.compile(r"(?<=[а-я]{3})(?:ами|ями|ов|ев|ей|ой|ом|ам|ах|[аяуюыиеоьй])$")
_AGREEING = frozenset({"ADJF", "PRTF"})
_PROPER = frozenset({"Name", "Surn", "Patr", "Geox", "Abbr"})
# These have a plural, but are counted in portions: «чай ×3», not «чаи ×3».
_UNCOUNTED = re.compile(
    "чай|чифирь?|хлеб|сахар|соль|мыло|табак|махорка|сало|масло|вода|водка|спирт|вино|пиво|мясо|сыр"
    "|мед|мука|крупа|порох|яд|эль|золото|серебро|уголь|сгущенка|тушенка|еда|бумага|лом"
)


@cache
def analyzer() -> Any:
    import pymorphy3  # a fifth of a second and 30 MB, which most runs never need

    return pymorphy3.MorphAnalyzer()


def alike(typed: str, names: Iterable[str], *, any_case: bool = True) -> list[str]:
    """The names of which `typed` is a form. Without `any_case`, «банка» is no form of «банк»."""
    names = list(dict.fromkeys(names))
    exact = [name for name in names if name_key(name) == name_key(typed)]
    found = exact or [name for name in names if _is_form(typed, name, as_named=True)]
    if not found and any_case:
        found = [name for name in names if _is_form(typed, name, as_named=False)]
    # «спички» and «спичка» may both have been written down, and go together.
    return [name for name in names if name in found or (exact and same(name, exact[0]))]


def same(one: str, other: str) -> bool:
    return name_key(one) == name_key(other) or _is_form(one, other, as_named=True)


def partly_named(typed: str, names: Iterable[str]) -> list[str]:
    """«нож» for «ржавый нож», «ключа» for «ключ от каптёрки»: but not «каптёрка» for that."""
    length = len(typed.split())

    def parts(name: str) -> Iterable[str]:
        words = name.split()
        return (" ".join(words[at : at + length]) for at in range(_head(words) + 1))

    return [name for name in dict.fromkeys(names) if alike(typed, parts(name))]


def is_plural(name: str) -> bool:
    words = name.split()
    noun = _noun(words[_head(words)], counted=False) if words else None
    return noun is not None and noun.tag.number == "plur"


@lru_cache(maxsize=4096)
def nominative(typed: str, *, counted: bool = False) -> str:
    """«пайку» as «пайка». What was `counted`, «ржавых ножа», comes out in the singular."""
    words = typed.split(" ")
    at = _head(words)
    noun = _noun(words[at], counted=counted)
    if noun is None or (not counted and noun.tag.case == "nomn"):
        return typed
    one = noun.inflect({"nomn", "sing"}) if counted and "Pltm" not in noun.tag else None
    return _agreed(words, at, one or noun.inflect({"nomn"}))


@lru_cache(maxsize=4096)
def plural(name: str) -> str:
    words = name.split(" ")
    at = _head(words)
    noun = _noun(words[at], counted=False)
    if noun is None or noun.tag.case != "nomn" or _UNCOUNTED.fullmatch(name_key(words[at])):
        return name
    return name if "Sgtm" in noun.tag else _agreed(words, at, noun.inflect({"nomn", "plur"}))


@lru_cache(maxsize=4096)
def _parses(word: str) -> tuple[Any, ...]:
    """As a noun or what agrees with one, the likeliest first."""
    found = analyzer().parse(word) if _WORD.fullmatch(word) else ()
    kept = (each for each in found if each.tag.POS == "NOUN" or each.tag.POS in _AGREEING)
    return tuple(sorted(kept, key=lambda each: not _PROPER.isdisjoint(each.tag.grammemes)))


def _head(words: list[str]) -> int:
    """The place of the word that the others depend on."""
    for at, word in enumerate(words[:-1]):
        agrees = any(each.tag.POS in _AGREEING for each in _parses(word)[:2])
        if not agrees or not _parses(words[at + 1]):
            return at
    return max(len(words) - 1, 0)


def _noun(word: str, *, counted: bool) -> Any:
    """A word that the dictionary lacks is guessed at only where a number has bent it."""
    nouns = [p for p in _parses(word) if p.tag.POS == "NOUN" and (p.is_known or counted)]
    nouns = [each for each in nouns if _PROPER.isdisjoint(each.tag.grammemes)] or nouns
    wanted = ("gent", "gen2") if counted else ("nomn",)
    fitting = [each for each in nouns if each.tag.case in wanted]
    if counted:  # «2 пайки» are no «пайки» of «паёк», and «5 гранат» no «гранат».
        fitting.sort(key=lambda each: each.tag.animacy == "anim")
    return next(iter(fitting or nouns), None)


def _agreed(words: list[str], at: int, noun: Any) -> str:
    if noun is None:
        return " ".join(words)
    form = {"nomn", noun.tag.number}
    if noun.tag.number == "sing":
        form.add(noun.tag.gender or "masc")
    changed = []
    for word in words[:at]:
        found = next(each for each in _parses(word) if each.tag.POS in _AGREEING).inflect(form)
        changed.append(_spelled_like(word, found.word) if found else word)
    return " ".join([*changed, _spelled_like(words[at], noun.word), *words[at + 1 :]])


def _spelled_like(typed: str, word: str) -> str:
    if name_key(typed) == name_key(word):
        return typed
    return word.upper() if typed.isupper() else word.capitalize() if typed.istitle() else word


def _is_form(typed: str, name: str, *, as_named: bool) -> bool:
    ours, theirs = name_key(typed).split(), name_key(name).split()
    return len(ours) == len(theirs) and all(
        one == other or not _lemmas(one, as_named).isdisjoint(_lemmas(other, True))
        for one, other in zip(ours, theirs, strict=True)
    )


@lru_cache(maxsize=4096)
def _lemmas(word: str, as_named: bool) -> frozenset[str]:
    """`as_named` takes the word for a nominative, if it can be one."""
    known = [each for each in _parses(word) if each.is_known]
    if not known:
        return frozenset({word, _ENDING.sub("", word)})
    named = [each for each in known if each.tag.case == "nomn"] if as_named else []
    return frozenset(name_key(each.normal_form) for each in named or known)
