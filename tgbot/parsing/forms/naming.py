"""Telling a name from the words beside it."""

import re
from dataclasses import replace
from enum import Enum, auto

from tgbot.parsing.declension import is_oblique
from tgbot.parsing.forms.fields import NAME, OTHERS, Fields, Holds, is_usual
from tgbot.parsing.forms.layout import DASH
from tgbot.parsing.forms.pieces import Piece, peeled, piece_of, pieces_of
from tgbot.parsing.forms.values import amount_of, chosen_field, numbered_label
from tgbot.parsing.speech import is_a
from tgbot.parsing.text import fold

_INTRODUCTION = re.compile(
    r"я (?=(?-i:[А-ЯЁ]))|"
    r"(?:(?:меня|его|её|ее) )?(?:зовут|звать|кличут) (?:(?:меня|его|её|ее) )?",
    re.IGNORECASE,
)
_REMARK = re.compile(
    rf" [{DASH}] |(?<=\w{{3}})[.!] (?=\w++ [а-яё])| (?=\(?[0-9]++ (?:лет|года?)\b)"
)
_QUOTED = re.compile(r"[«\"“]([^«»\"“”]++)[»\"”]")
_FOLLOWER = re.compile(r" \(?((?!номер)[а-яё]{3,}+ [0-9])\)?$| \(([а-яё]{3,}+,? [0-9]{1,2})\)$")
_WITH_AN_ASIDE = re.compile(r"([^()]+) \(([^()]++)\)")
_PROPER = re.compile(r"(?:[«\"]?[A-ZА-ЯЁ][\w.'’-]*+[»\"]? ?){1,4}")
_HIGHEST_UNLABELLED_LEVEL = 10
_WORDS_IN_A_NAME = 5


class Naming(Enum):
    NEEDED = auto()
    OPTIONAL = auto()  # It may be about a character who exists: «сил 30».
    ABSENT = auto()  # An answer to a prompt, where any word is a value.


def name_and_remark(value: str) -> tuple[str, str]:
    """Of «Меня зовут Клещ. Так прозвали в детстве.»"""
    if found := _INTRODUCTION.match(value):
        value = value[found.end() :]
    name, *remark = _REMARK.split(value, maxsplit=1)
    if not re.search(r"(?<!\w)\w\.$|\.\.$", name):
        name = name.removesuffix(".")
    quoted = _QUOTED.fullmatch(name)
    return quoted[1] if quoted else name, "".join(remark)


def may_be_a_title(text: str) -> bool:
    """Of a form's first line, where a name would have no label."""
    words = fold(text).split()
    is_a_heading = len(words) == 2 and is_a(words[0], "NOUN", "inan") and _is_a_thing_of(words[1])
    return is_a_heading or len(words) > _WORDS_IN_A_NAME or bool(re.search(r"№.*«|[!?]$", text))


def _is_a_thing_of(word: str) -> bool:
    """The second word of «Протокол допроса»."""
    return is_oblique(word) and is_a(word, "gent")


def quoted_in(text: str) -> list[str]:
    return _QUOTED.findall(text)


def is_proper_name(text: str) -> bool:
    return len(text) <= 64 and _PROPER.fullmatch(text) is not None and not is_usual(text)


def may_follow_a_name(piece: Piece, *, same_line: bool) -> bool:
    """«Рик, плут», and «плут 2» under the name; but not «25 лет» or a line of prose."""
    label, value = numbered_label(piece.text) or (piece.text, "")
    if piece.separator or not piece.text[0].isalpha() or is_usual(label):
        return False
    if OTHERS.match(label.partition(" ")[0]) and not value:  # «сын мельника»
        return False
    if amount := amount_of(value):
        is_level = not amount.signed and 0 < amount.number <= _HIGHEST_UNLABELLED_LEVEL
        return is_level and len(label.split()) <= 2
    words = re.sub(r"\([^()]*+\)| [0-9].*ур.*", "", label).split()
    return len(words) <= 2 and (same_line or bool(re.search(r"[0-9].{0,4}ур", label)))


def split_off_name(piece: Piece, fields: Fields, *, alone: bool) -> tuple[str, list[Piece]]:
    """The name that a first piece begins with, if any, and what else it holds.

    It is `alone` if the form has no other lines.
    """
    if piece.separator:
        return _before_a_separator(piece, fields, alone)
    if piece.value and piece.fields:
        amount = piece.holds is Holds.NUMBER and piece.value.isdigit()
        # «Силач 2» and «Ловкач 3» are names, however near to a stat's.
        is_name = amount and not (fields.exact.match(piece.label) or _is_prefix(piece))
        return (piece.text, []) if is_name else ("", [piece])
    if found := _WITH_AN_ASIDE.fullmatch(piece.text):  # «Тощий (работяга, 25 лет)»
        inner = pieces_of(found[2], fields)
        if any((each.fields and each.value) or chosen_field(fields, each.text) for each in inner):
            return found[1], inner
    name, facts = peeled(piece.text, fields)
    if not name and len(facts) == 1 and not facts[0].fields:
        return piece.text, []  # «Стукач»
    if name and _has_follower(fields) and (found := _FOLLOWER.search(name)):
        follower = (found[1] or found[2]).replace(",", "")
        return name[: found.start()], [Piece(follower, " ", value=follower), *facts]
    return name, facts


def _before_a_separator(piece: Piece, fields: Fields, alone: bool) -> tuple[str, list[Piece]]:
    """«Отец Иоанн — жрец 2», or «Рик класс: плут»."""
    words = piece.label.split(" ")
    for count in range(min(len(words) - 1, 2), 0, -1):
        known = fields.exact.match(" ".join(words[-count:]))
        if known and NAME not in known and not piece.fields and words[0][0].isupper():
            name = " ".join(words[:-count])
            return name, [replace(piece_of(piece.text[len(name) + 1 :], fields), gap=" ")]
    rest = piece.value and replace(piece_of(piece.value, fields), gap=" — ")
    if not rest or is_usual(piece.label):
        return "", [piece]
    chooses = chosen_field(fields, rest.text) is not None
    if piece.fields:  # «Башка — работяга»
        return (piece.label, [rest]) if chooses and piece.holds is Holds.NUMBER else ("", [piece])
    follows = _has_follower(fields) and may_follow_a_name(rest, same_line=False)
    understood = chooses or follows or bool(rest.fields and rest.value)
    if is_proper_name(piece.label) and (understood or (alone and piece.separator == "-")):
        return piece.label, [rest]
    return (piece.label, [rest]) if understood and piece.separator == "-" else ("", [piece])


def _is_prefix(piece: Piece) -> bool:
    typed = piece.label.lower()
    return any(label.lower().startswith(typed) for each in piece.fields for label in each.labels)


def _has_follower(fields: Fields) -> bool:
    return any(field.follows_name for field in fields.all)
