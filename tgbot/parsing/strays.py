"""The kinds of argument that no command's reason may swallow."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from tgbot.parsing.declension import is_in_dictionary
from tgbot.parsing.leftovers import CLAUSE_END, Stray, exposed
from tgbot.parsing.numbers import SPELLED
from tgbot.parsing.speech import counts_something, has_verb, is_verb, word_after
from tgbot.parsing.spelling import FILLERS
from tgbot.parsing.text import fold_in_place

ONE_AT_A_TIME = "Каждую команду пишите с новой строки."

_OPENING = r"(?<![^\s(,;])"
_WEATHER = re.compile(r"(?:мороз|улиц|двор|температур|борт|градусник|окн)\w*[ :,]*(?:до +)?$")
_OUTSIDE = re.compile(r"(?:на улице|на дворе|за бортом|за окном|температура|мороз) $")
_FROST = re.compile(r"минус [0-9]+|-(?:25|[3-6][0-9])")
_DEGREES = re.compile(r" ?°| +град")
_SET_OFF = re.compile(r"[,;(\n] *$")
_ENDS_A_CLAUSE = re.compile(CLAUSE_END)
_CLAUSE_BREAK = re.compile(r"[,;.!?()\n]")
_FROM_ALL = r" от (?:всех|игроков|остальных|других|группы)"
_SECRETLY = re.compile(
    rf"{_OPENING}(?:(?:в ?тайне|тайно|скрыт[н]?о|тайком|секретно|по секрету){_FROM_ALL}"
    r"|(?:в ?тайне|тайно|секретно|скрыто|приватно)(?! от )|втайную|в тайную|в ?закрытую"
    r"|(?:тайн|скрыт|секретн)(?:ый|ым) брос(?:ок|ком)|в личку|в лс|в приват"
    r"|только (?:для )?мастер[ау]|secret(?:ly)?|nfqyj)(?![\w-])"
)
_MAY_MEAN_SECRET = re.compile(r"тайн|скрыт|секрет|тайком|приват|мастер|закрыт|в л[ис]|secret|nfqyj")
_BARE_COMMAND = re.compile(r"(?:[,;\n] *+|(?P<and>\bи +))(?P<name>[а-яa-z]++)(?P<gap> ++(?=\S))?")
_LAST_WORD = re.compile(rf"[\w-]++{CLAUSE_END}")
_BARE_NUMBER = re.compile(r"[-+=]?[0-9]++(?![\w:-]| раз| на [0-9])")
_MODIFIER_NAME = r"(?:со? )?(?:бонус|штраф|модификатор)(?:ом)?"
_NEAR = 24
_MOST_REPEATS = 3  # Each has the line read again.


def _just_before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - _NEAR) : found.start()]


def _is_not_a_temperature(found: re.Match[str]) -> bool:
    outside = _OUTSIDE.search(_just_before(found)) and _FROST.fullmatch(found[0])
    return not outside and not _DEGREES.match(found.string, found.end())


def _is_a_modifier(found: re.Match[str]) -> bool:
    """Not a temperature, nor «штраф 100 рублей»."""
    is_a_sum = found["named"] and counts_something(*_end(found))
    return not is_a_sum and _is_not_a_temperature(found)


def _is_another_amount(found: re.Match[str]) -> bool:
    word, ends = found["word"], _ENDS_A_CLAUSE.match(*_end(found))
    if word and not is_in_dictionary(word):  # Perhaps a mistyped name.
        return not counts_something(*_end(found))
    return bool(ends) and (not word or (len(found["number"]) == 1 and word not in FILLERS - {"и"}))


def is_set_off(found: re.Match[str]) -> bool:
    """Whether it follows a comma or opens a bracket or a line."""
    return _SET_OFF.search(_just_before(found)) is not None


def stands_apart(found: re.Match[str]) -> bool:
    """Whether a number is no part of a sentence: «темно -10», but not «на улице -30»."""
    apart = is_set_off(found) or _ENDS_A_CLAUSE.match(found.string, found.end())
    return bool(apart) and not _WEATHER.search(_just_before(found))


def _opens_the_leftover(found: re.Match[str]) -> bool:
    return not found.string[: found.start()].strip(" \n,;:.(")


def _clause(found: re.Match[str]) -> tuple[str, str]:
    """What stands before and after the match, as far as the nearest punctuation."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    return _CLAUSE_BREAK.split(before)[-1], _CLAUSE_BREAK.split(after, maxsplit=1)[0]


def _has_no_verb(found: re.Match[str]) -> bool:
    return not has_verb(" ".join(_clause(found)))


def _is_among_arguments(found: re.Match[str]) -> bool:
    return _has_no_verb(found) or is_a_bare_number(found.string[found.end() :].lstrip())


def _is_at_an_edge(found: re.Match[str]) -> bool:
    """Not the word of «крадусь тайно мимо вышки», nor of a story on the lines below."""
    if _just_before(found).endswith("не "):
        return False
    below = "\n" in found.string[: found.start()]
    return _has_no_verb(found) or not (below or all(map(str.strip, _clause(found))))


SIGNED = Stray(
    re.compile(
        rf"{_OPENING}(?:[-+=] ?|(?:плюс|минус) |(?P<named>{_MODIFIER_NAME}) [-+]?)[0-9]{{1,4}}"
        r"(?:[мчс]|мин|хп)?(?![\w:/]|[.,-][0-9]|-[а-я])|(?<=[а-я]{3})\+[0-9]{1,4}(?!\w)"
        rf"|{_OPENING}(?:плюс|минус) {SPELLED}{CLAUSE_END}"
    ),
    hint="Это число здесь лишнее.",
    holds=_is_a_modifier,
)
# For a command that has its amount: the «1» of «Лом 2 кабн 1» or of «1 или 2».
ANOTHER_NUMBER = Stray(
    re.compile(
        r"(?:(?<![\w№#])(?P<word>[^\W\d_]++) ++|^[ ,>-]*+)(?P<number>[0-9]++)(?![\w:/%-]|[.,][0-9])"
    ),
    hint="Величина уже указана.",
    holds=_is_another_amount,
)
DICE = Stray(
    re.compile(rf"{_OPENING}(?:[-+] ?)?[0-9]{{0,3}}[dдкk](?:[0-9]|%|f\b)[^\s,;)]*+"),
    hint="Кубики бросают отдельной командой: /roll 2к6.",
    starts="roll",
)
UP_TO = Stray(
    re.compile(rf"{_OPENING}до (?:-? ?[0-9]{{1,3}}(?![\w:-]|[.,][0-9])|нуля|ноля)"),
    hint="Здесь нельзя задать значение.",
    holds=lambda found: _is_not_a_temperature(found) and not counts_something(*_end(found)),
)
COMMAND = Stray(re.compile(r"(?<!\S)/[^\W\d_]\w*"), hint=ONE_AT_A_TIME)
SECRET = Stray(
    _SECRETLY,
    "Сделать втайне",
    holds=_is_at_an_edge,
    sure=lambda found: _opens_the_leftover(found) and _is_among_arguments(found),
    leads=True,
)
_FURTIVELY = Stray(
    re.compile(
        rf"(?:^|(?<=[,(])) *+(?:скрытно|тайком|по секрету|тайна|секрет|мастеру){CLAUSE_END}"
    ),
    SECRET.meaning,
    leads=True,
    written="тайно",
)
_MORE_DICE = Stray(
    re.compile(rf"^[ ,(]*+(?:[xх×][0-9]++|с преимуществом|с помехой){CLAUSE_END}"),
    hint="Это бывает только у свободных кубиков.",
)
ALWAYS = (COMMAND, SECRET, _FURTIVELY, _MORE_DICE, DICE, SIGNED, UP_TO)


def _end(found: re.Match[str]) -> tuple[str, int]:
    return found.string, found.end()


def exception(is_a_name_at: Callable[[str, int], bool]) -> Stray:
    """«кроме Лома», but not «ничего кроме ножа»."""
    return Stray(
        re.compile(r"\bкроме +"),
        hint="«Кроме» пишут после «все»: все кроме Лома.",
        holds=lambda found: is_a_name_at(*_end(found)),
    )


def bare_command(names: Collection[str], is_a_name_at: Callable[[str, int], bool]) -> Stray:
    """A command without its slash: «и холод Щеглу», «, уровень 3»."""

    def holds(found: re.Match[str]) -> bool:
        text, end = _end(found)
        if found["name"] not in names:
            return False
        if not found["gap"]:
            return bool(found["and"]) and _opens_the_leftover(found)
        is_all = _LAST_WORD.match(text, end)
        if is_a_bare_number(text[end:]) or text.startswith("тоже", end):
            return True
        return bool(found["and"] or is_all) and is_a_name_at(text, end)

    return Stray(_BARE_COMMAND, hint=ONE_AT_A_TIME, holds=holds, argument="name")


def is_a_bare_number(folded: str) -> bool:
    """Whether the text opens with a number that counts nothing."""
    found = _BARE_NUMBER.match(folded)
    return found is not None and not counts_something(folded, found.end())


def late(stray: Stray, meaning: str) -> Stray:
    """The same, for a command that has a place for it."""
    return replace(stray, meaning=meaning, sure=stands_apart)


def without_secrecy(args: str) -> str | None:
    """The other arguments, if «тайно» or a word like it is beyond doubt one of them."""
    if not _MAY_MEAN_SECRET.search(args.lower()):
        return None
    first_line = exposed(fold_in_place(args)).partition("\n")[0]
    said = list(_SECRETLY.finditer(first_line))
    found = next(filter(_is_an_argument, said), None) if len(said) <= _MOST_REPEATS else None
    if found is None:
        return None
    before, after = args[: found.start()], args[found.end() :]
    if before.endswith("(") and after.startswith(")"):
        before, after = before[:-1], after[1:]
    return f"{before.rstrip(' ,;')} {after.lstrip(' :.!')}".strip(" ,")


def _is_an_argument(found: re.Match[str]) -> bool:
    previous, following = found.string[: found.start()].split()[-1:], word_after(*_end(found))
    if not previous:
        return True
    if any(map(str.isdigit, previous[0])):
        return not is_verb(following)
    return _has_no_verb(found) and following not in FILLERS and previous != ["не"]
