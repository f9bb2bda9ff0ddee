"""A form's lines sorted out: titles dropped, and each value joined to the label above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from tgbot.parsing.errors import Ambiguous, quote
from tgbot.parsing.forms.fields import OTHERS, Field, Fields, Holds, essence, is_usual
from tgbot.parsing.forms.layout import Line, lines_of
from tgbot.parsing.forms.pieces import Piece, pieces_of
from tgbot.parsing.forms.values import amount_of, chosen_field

_HEADLINE = re.compile(
    r"^(?:👤 )?(.{1,64}?) · (?:играет .*|НПС|без игрока|новый (?:персонаж|НПС)\b.*)$", re.MULTILINE
)
_PRINTED = re.compile("⏳|📊|☠|📝|⚠|Числа скрыты|Класс и черты можно|После №")
_DOWN = "[↓⇓⇩⬇▼▽🔻🔽⏬📉👎]\ufe0f?"
_FALLING = re.compile(
    rf"{_DOWN} ?(?P<after>[0-9]++)|(?<![-+−–0-9])(?P<before>[0-9]++) ?{_DOWN}(?= *+(?:[,;|\n]|$))"
)
_TITLE_BEFORE_NAME = re.compile(
    r"^(?:(?:лист|анкета|карточка) персонажа +(?=[«\w])|персонаж (?=«))", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Row:
    line: Line
    pieces: list[Piece]
    joined: bool = False  # Its value stood below its label.
    foreign: bool = False  # It is about someone else: under «Питомец:», «Кличка: Шарик».

    @property
    def first(self) -> Piece:
        return self.pieces[0]


@dataclass(frozen=True)
class Outline:
    text: str
    rows: list[Row]
    headline: str = ""  # The name, if this is the bot's own sheet.
    printed: tuple[str, ...] = ()  # The lines of that sheet which no form can set.

    @cached_property
    def pieces(self) -> list[Piece]:
        return [piece for row in self.rows if not row.foreign for piece in row.pieces]

    @cached_property
    def labelled(self) -> set[Field]:
        """A field that has its label somewhere is not also read from a word alone."""
        return {field for p in self.pieces if p.value and p.separator for field in p.fields}

    def rewritten(self, row: Row, old: str, new: str) -> str:
        """The whole text with a part of one row put in other words, for a question's button."""
        if self.text.count(old) == 1:
            return self.text.replace(old, new)
        mended = (
            " | ".join(piece.text for piece in row.pieces).replace(old, new, 1)
            if each is row
            else "\n" * each.line.after_gap + each.line.typed
            for each in self.rows
        )
        return "\n".join(mended)

    def doubt_arrow(self, row: Row, number: int) -> None:
        """The arrow of «Башка: ⬇️ 10» may be an ornament or a minus."""
        in_row = {each[0] for each in _FALLING.finditer(row.line.typed)}
        for found in _FALLING.finditer(self.text) if in_row and number else ():
            start, end = found.span("after" if found["after"] else "before")
            if found[0] in in_row and self.text[start:end] == str(number):
                typed = re.split("[,;\n]", self.text[: found.end()])[-1]
                raise Ambiguous(
                    f"Уточните: {quote(typed)} — это…",
                    ((f"{s}{number}", self.text[:start] + s + self.text[start:]) for s in "+−"),
                )


def outline_of(text: str, fields: Fields) -> Outline:
    body, name, printed = text, "", list[str]()
    if headline := _HEADLINE.search(text):
        name, kept = headline[1], list[str]()
        for line in (text[: headline.start()] + text[headline.end() :]).split("\n"):
            is_printed = _PRINTED.match(line) or fields.printed.match(line.partition(":")[0])
            (printed if is_printed else kept).append(line.strip())
        body = "\n".join(kept)
    lines = lines_of(body, fields)
    rows = [Row(line, pieces) for line in lines if (pieces := _untitled(line, fields, lines))]
    joined = list(_joined(_marking_foreign(rows), fields, text))
    return Outline(text, joined, name, tuple(printed))


def _untitled(line: Line, fields: Fields, lines: list[Line]) -> list[Piece]:
    if fields.is_title(line.text) and len(lines) > 1:
        return [Piece("")]
    pieces = pieces_of(_TITLE_BEFORE_NAME.sub("", line.text), fields)
    is_labelled = pieces and pieces[0].separator and not pieces[0].fields
    if is_labelled and fields.is_title(pieces[0].label.partition(" (")[0]):
        first, *rest = pieces  # «Характеристики: сил 20, прон 5», «Анкета: Лом»
        inner = pieces_of(first.value, fields)
        if not inner or inner[0].fields or first.value[0].isupper() or len(lines) == 1:
            return inner + rest
    return pieces


def _marking_foreign(rows: list[Row]) -> list[Row]:
    marked: list[Row] = []
    owner: Line | None = None
    for row in rows:
        line, first, above = row.line, row.first, marked[-1] if marked else None
        if owner and above and above.foreign:
            goes_on = not line.after_gap and line.mark == above.line.mark
            owner = owner if goes_on and first.text else None
        elif owner:
            is_peer = bool(line.mark) and line.mark == owner.mark
            owner = owner if first.separator and first.value and not is_peer else None
        marked.append(replace(row, foreign=owner is not None))
        is_bare = len(row.pieces) == 1 and (first.is_heading or not first.label)
        if is_bare and (first.separator or above) and OTHERS.match(essence(first.text)):
            owner, marked[-1] = line, row
    return marked


def _joined(rows: list[Row], fields: Fields, text: str) -> Iterator[Row]:
    """«Силище:» above «20» becomes «Силище: 20»."""
    asked: Row | None = None
    for row in rows:
        if asked and row.line.text.startswith("(") and not amount_of(row.line.text):
            yield replace(row, foreign=True)  # The form's own hint: «(как в паспорте)».
            continue
        if asked and _answers(asked, row, fields):
            _require_plain_sign(asked, row, rows, text)
            label = asked.first.label.rstrip(".")
            line = replace(asked.line, typed=f"{asked.line.typed}\n{row.line.typed}")
            line = replace(line, prose=f"{label}: {row.line.prose}")
            yield Row(line, pieces_of(f"{label}: {row.line.text}", fields), joined=True)
            asked = None
            continue
        yield from [asked] if asked else []
        awaits = row.first.is_heading and len(row.pieces) == 1 and not row.foreign
        # Of labels stacked above their values, the last is not that of the first value.
        is_stacked = (
            asked
            and asked.first.holds is row.first.holds is Holds.NUMBER
            and not asked.first.separator
        )
        awaits = awaits and not is_stacked
        asked = row if awaits and row.first.holds not in (None, Holds.LIST) else None
        yield from [] if asked else [row]
    yield from [asked] if asked else []


def _answers(asked: Row, row: Row, fields: Fields) -> bool:
    first, line = row.first, row.line
    if not first.text or (line.ordinal and line.ordinal - 1 == asked.line.ordinal):
        return False
    if asked.first.holds is Holds.NUMBER:
        is_word = not (first.label or chosen_field(fields, first.text) or is_usual(first.text))
        return bool(amount_of(first.text)) or (is_word and bool(asked.first.separator))
    if first.separator:
        return first.separator == "-" and not first.fields and not is_usual(first.label)
    if first.fields:  # «авторитет» is a caste, and «Башка» a name.
        return first.holds is Holds.NUMBER and not first.value
    return not is_usual(first.text)


def _require_plain_sign(asked: Row, row: Row, rows: list[Row], text: str) -> None:
    """The dash of «- 10» on a line of its own is a bullet only if other lines have it too."""
    amount, line = amount_of(row.first.text), row.line
    if not amount or amount.signed or line.mark not in ("-", "–"):
        return
    if sum(each.line.mark == line.mark for each in rows) == 1 and line.typed in text:
        readings = (f"{sign}{amount.number}" for sign in "+−")
        raise Ambiguous(
            f"Уточните: {quote(f'{asked.line.text} {line.typed}')} — это…",
            (
                (each, text.replace(line.typed, each + line.text.lstrip("0123456789")))
                for each in readings
            ),
        )
