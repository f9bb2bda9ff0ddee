"""A scene by its name, and the line that sets one up: «Двор: Лом, Щегол»."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tgbot.parsing.errors import Invalid
from tgbot.parsing.text import fold, fold_in_place
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

_BY_ID = re.compile(r"#([0-9]{1,9})(?!\w)")
# Not the colon of «Подъём в 6:00».
_COLON = re.compile(r"(?<![0-9]):|:(?![0-9])")
_OTHER_BREAK = re.compile(r"\n|(?:^|\s)(?=\+\s*+[^\s0-9]|-[^\s0-9-])|^(?=-)")
_FIRST_WORD = re.compile(r"^\w{3,}(?= )")
_IN_QUOTES = re.compile(r'[«"“„]([^«»"“”„]*)[»"”“]')


class Heading(NamedTuple):
    name: str
    cast: str | None  # None: nothing sets a cast apart from the name.


def split_heading(text: str) -> Heading:
    """At the first line's last colon, or else where that line ends or a «+Лом» begins."""
    folded = fold_in_place(text)
    colons = list(_COLON.finditer(folded.partition("\n")[0]))
    if found := colons[-1] if colons else _OTHER_BREAK.search(folded):
        return Heading(text[: found.start()].strip(), text[found.end() :].strip())
    return Heading(text.strip(), None)


def scene_name(typed: str) -> str:
    name = " ".join(typed.split()).strip(" ,;")
    if quoted := _IN_QUOTES.fullmatch(name):
        name = quoted[1].strip()
    if not any(map(str.isalnum, name)) or _BY_ID.match(name):
        raise Invalid("Назовите сцену словами.")
    return name


def take_scene(words: Words, names: Mapping[int, str], *, guesses: bool = True) -> int | None:
    """By its name in any case or as «#12». With `guesses`, by its start or through a typo too."""
    if (by_id := words.ahead(words.position).take_pattern(_BY_ID)) and int(by_id[1]) in names:
        words.take_pattern(_BY_ID)
        return int(by_id[1])
    for id, name in sorted(names.items(), key=lambda each: -len(each[1])):
        # Letter for letter first: a name may hold signs that no vocabulary tells apart.
        ahead, whole = words.ahead(words.position), fold(name)
        if whole in fold(words.text) and ahead.take_pattern(
            re.compile(rf"{re.escape(whole)}(?!\w)")
        ):
            words.skip_to(ahead.position)
            return id
    spellings = {id: (name, *_FIRST_WORD.findall(name) * guesses) for id, name in names.items()}
    return words.take(Vocabulary(spellings, prefixes=guesses, typos=guesses))
