"""A line cut into pieces, each a label with its value, or words alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from tgbot.parsing.forms.fields import NAME, Field, Fields, Holds, is_usual, label_parts
from tgbot.parsing.forms.layout import DASH
from tgbot.parsing.forms.values import amount_of, chosen_field, numbered_label
from tgbot.parsing.text import DASHES, fold, fold_in_place

_ENCLOSED = re.compile(r"\((?>(?:[^()]|\([^()]*+\))*)\)|«[^«»]*+»|\"[^\"]*+\"")
_SEPARATOR = re.compile(rf"(?::(?!//)|=|\?++| [{DASH}](?= |$))(?: ?[:—](?= ))? *+")
_COMMA = re.compile(
    r"(?:[;|]|(?<![0-9]),|,(?![0-9])|(?<=[0-9)]) (?:/|и)(?= [^\W\d])"
    r"| [+&](?= [^\W\d]))[ ,;|]*+"
)
_TAGGED = re.compile(r"(?P<item>[^()]+) \((?P<tag>\w++)\)")
_WORD = re.compile(r"\S++")
_FULL_STOP = re.compile(r"(?<=[^\W\d_])\. ")
_SENTENCE_END = re.compile(r"(?:(?<=\w{3})|(?<=[0-9)]))\. (?=[А-ЯЁA-Z])")
_GOES_ON_AS_A_SENTENCE = re.compile(
    r"(?:у|в|на|не|его|ее|ему|ей|он|она|я|мне|это|был[аио]?|сво[еийю]|для|и|а|как|отца|матери)\b"
)
_MOST_LABEL_WORDS = 3


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    gap: str = ""  # What stood between it and the piece before.
    label: str = ""
    separator: str = ""  # «:», «-», or none.
    value: str = ""
    fields: tuple[Field, ...] = ()  # Those that the label may name.

    @property
    def holds(self) -> Holds | None:
        return self.fields[0].holds if self.fields else None

    @property
    def is_heading(self) -> bool:
        return bool(self.label) and not self.value


def pieces_of(text: str, fields: Fields) -> list[Piece]:
    text = _unzipped(text, fields)
    masked = _masked(text)
    first = _SEPARATOR.search(masked)
    label_end = first.start() if first else len(text)
    if known := fields.named(text[:label_end]):  # Its commas cut nothing: «Имя, фамилия».
        masked = "x" * label_end + masked[label_end:]
        masked = masked.replace(" / ", " ; ") if known[0].holds is Holds.LIST else masked
    walls = [(0, 0), *(found.span() for found in _COMMA.finditer(masked)), (len(text), 0)]
    pieces = []
    for (before, start), (end, _) in pairwise(walls):
        cuts = sorted({start, *_cuts(text, masked, start, end, fields), end})
        for left, right in pairwise(cuts):
            gap = text[before:start] if left == start else ". " if text[left - 2] == "." else " "
            if part := text[left:right].strip(" /"):
                pieces.append(replace(piece_of(part, fields), gap=gap))
    return list(_by_sentences(pieces, fields))


def _by_sentences(pieces: list[Piece], fields: Fields) -> Iterator[Piece]:
    """A full stop ends a list's item or a class, though not a name: «Проф. Иванов»."""
    in_text = False
    for piece in pieces:
        if piece.fields or piece.separator:
            in_text = piece.holds in (Holds.LIST, Holds.TEXT) and NAME not in piece.fields
        stops = _SENTENCE_END.finditer(_masked(piece.text)) if in_text else ()
        ends = [found.end() for found in stops if found.start() > len(piece.label)]
        for start, end in pairwise([0, *ends, len(piece.text)]):
            text = piece.text[start:end].removesuffix(". ")
            yield (
                replace(piece_of(text, fields), gap=". " if start else piece.gap) if ends else piece
            )


def piece_of(text: str, fields: Fields) -> Piece:
    masked = _masked(text)
    if found := _SEPARATOR.search(masked):
        label, value = text[: found.start()].strip(), text[found.end() :]
        if (
            label[-1:].isdigit()
            and amount_of(label)
            and (pair := _unseparated(f"{label} {value}", fields))
        ):
            return replace(pair, text=text)  # «20 — Силище»
        known = fields.named(label)
        inline = None if known else _unseparated(text, fields)
        separator = "-" if found[0].startswith(" ") else ":"
        return inline or Piece(text, "", label, separator, value, known)
    if (
        (stop := _FULL_STOP.search(masked))
        and stop.start() > 3
        and (known := fields.named(text[: stop.start()]))
    ):
        return Piece(text, "", text[: stop.start()], ".", text[stop.end() :], known)
    return _unseparated(text, fields) or Piece(text, value=text)


def _unseparated(text: str, fields: Fields) -> Piece | None:
    """«сил 20», «класс плут 2», or «Навыки» alone."""
    if pair := numbered_label(text):
        # After a number comes its unit more often than an abbreviation: «170 см».
        named = fields.exact.match if text[0].isdigit() else fields.named
        known = tuple(each for each in named(pair[0]) if each.holds is Holds.NUMBER)
        if known:
            return Piece(text, "", pair[0], "", pair[1], known)
    if (tagged := _TAGGED.fullmatch(text)) and (known := fields.exact.match(tagged["tag"])):
        is_item = known[0].holds is Holds.LIST and fold(tagged["tag"]) == fold(known[0].labels[0])
        if is_item:  # «взлом 2 (навык)»
            return Piece(text, "", tagged["tag"], "", tagged["item"], known)
    if not _SEPARATOR.search(text) and not fields.is_title(text) and (known := fields.named(text)):
        return Piece(text, "", text, "", "", known)
    folded = fold_in_place(text)
    found = fields.exact.find(folded, 0)
    if not found or text[found.end : found.end + 1] != " ":
        return None
    label, value, field = text[: found.end], text[found.end + 1 :], found.values[0]
    if field.holds is Holds.NUMBER:
        fits = amount_of(value) is not None
    else:
        # «Имя отца Иван» and «Класс у него был дружный» are no labels with values.
        fits = not _GOES_ON_AS_A_SENTENCE.match(fold_in_place(value))
        fits = fits and not (label[0].isupper() and ":" in value[:30] and not label.isupper())
        fits = fits and not (field is NAME and label[0].isupper() and value[:1].islower())
    return Piece(text, "", label, "", value, found.values) if fits else None


def _masked(text: str) -> str:
    """With nothing left to cut at inside brackets and quotes."""
    return _ENCLOSED.sub(lambda found: f"({'x' * (len(found[0]) - 2)})", text)


def _unzipped(text: str, fields: Fields) -> str:
    """«Раса и класс: эльф, маг» as «Раса: эльф | класс: маг»."""
    label, colon, value = text.partition(":")
    labels, values = label_parts(label), re.split(r" ?[,/] ?", value.strip())
    if not colon or len(labels) < 2 or len(labels) != len(values) or ":" in value:
        return text
    known = [each[0] for label in labels if (each := fields.named(label))]
    if not known or any(field.holds is Holds.LIST for field in known):
        return text
    pairs = zip(labels, values, strict=True)  # A value may say its label again: «ЖС 18».
    return " | ".join(f"{label}: {value.removeprefix(f'{label} ')}" for label, value in pairs)


def _cuts(text: str, masked: str, start: int, end: int, fields: Fields) -> Iterator[int]:
    """Where a new pair begins with no comma before it."""
    separators = list(_SEPARATOR.finditer(masked, start, end))
    head = fields.named(text[start : separators[0].start()]) if separators else ()
    in_list = bool(head) and head[0].holds is Holds.LIST
    for before, found in pairwise(separators):
        words = [word.start() for word in _WORD.finditer(masked, before.end(), found.start())]
        cut = _label_start(text, words, found, fields, in_list)
        if cut is not None and (cut != before.end() or head or fields.is_title(text[start:cut])):
            yield cut
    tabular = not separators and fields.is_label(text[start:end].split(" ")[0])
    for last, word in pairwise(_WORD.finditer(masked, start, end)):
        ahead = text[word.start() : min(end, word.start() + 60)]
        ends_in_number = text[last.start() : last.end()].removesuffix(")")[-1:].isdigit()
        if ends_in_number or (last[0][-1] in ".!" and word[0][0].isupper()):
            if _begins_a_fact(ahead, fields, after_modifier=last[0][0] in "+" + DASHES):
                yield word.start()
        elif (
            tabular
            and (word[0].istitle() or text.startswith("имя "))
            and last.start() > start
            and " " in ahead
        ):
            yield from [word.start()] * fields.is_label(word[0])


def _label_start(
    text: str, words: list[int], separator: re.Match[str], fields: Fields, in_list: bool
) -> int | None:
    """Of the label that ends at this separator, if the words before it end in one."""
    is_dash = separator[0].startswith(" ")
    sentences = [start for start in words[1:] if text[start - 2] == "." and text[start].isupper()]
    if sentences and (
        separator[0][0] == "?" or fields.named(text[sentences[-1] : separator.start()])
    ):
        return sentences[-1]
    last_words = words[-_MOST_LABEL_WORDS:]
    for start in last_words:
        label = text[start : separator.start()]
        stands_out = label[0].isupper() or text[start - 2].isdigit()
        if fields.exact.match(label) and (stands_out or not is_dash):
            return start
    for start in reversed(last_words):
        label = text[start : separator.start()]
        if start != words[0] and (label[0].isupper() or is_usual(label)):
            sure = is_usual(label) or text[start - 2].isdigit()
            return start if sure or not (in_list or is_dash) else None
    return None


def _begins_a_fact(ahead: str, fields: Fields, *, after_modifier: bool) -> bool:
    if re.match(rf"[^\W\d_]{{2,}}+[ :=+({DASH}]*+[0-9]++\)?(?:[ /]|\.?$)", ahead):
        return not ahead.startswith(("из ", "на ", "до ", "за ", "от "))
    found = fields.exact.find(fold_in_place(ahead), 0)
    if found and found.values[0].holds is not Holds.NUMBER:
        return found.end < len(ahead) and (
            not after_modifier or found.values[0].holds is Holds.CHOICE
        )
    if found and re.match(rf"[ :=+{DASH}]*+[0-9]", ahead[found.end :]):
        return True
    return chosen_field(fields, ahead.split(" ")[0]) is not None


def peeled(text: str, fields: Fields) -> tuple[str, list[Piece]]:
    """«Маша пария сил 20», typed with no commas: what is left, and the facts that end it."""
    words, facts = text.split(" "), list[Piece]()
    while words and len(facts) < _MOST_LABEL_WORDS:
        for count in range(min(_MOST_LABEL_WORDS, len(words)), 0, -1):
            piece = piece_of(tail := " ".join(words[-count:]), fields)
            if tail.count("(") != tail.count(")"):  # «Лом (бывший вор)»
                continue
            is_choice = chosen_field(fields, tail.strip("()"))
            # «Старый Вор» is a name, where «Лом вор» is a name and a caste.
            if is_choice and (tail.islower() or (count == len(words) and facts)):
                piece = Piece(tail, value=tail.strip("()"))
            elif not (piece.holds is Holds.NUMBER and piece.value and not piece.separator):
                continue
            facts.insert(0, replace(piece, gap=" "))
            del words[-count:]
            break
        else:
            break
    return " ".join(words), facts


def text_of(pieces: list[Piece]) -> str:
    """Some of a line's pieces, put together again."""
    text = pieces[0].text
    for piece in pieces[1:]:
        gap = piece.gap.replace("|", ",")
        text += (gap.removeprefix(".") if text.endswith(".") else gap) + piece.text
    return text
