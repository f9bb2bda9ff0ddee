"""A pasted sheet, or its one-line form, read into a draft."""

import re
from collections.abc import Iterator
from dataclasses import replace

from domain.game import limits
from domain.stakes.sheets import Draft, EditSheet, WriteSheets
from domain.stakes.state import HIGHEST_LEVEL, LARGEST_TRACK, Gauge, Kind, Track, Trait
from tgbot.game.sheets import Pasted, SheetForm
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.numbers import integer
from tgbot.parsing.sheets import Entry, parse_sheet
from tgbot.parsing.text import DASHES, clean, fold
from tgbot.parsing.vocabulary import Keywords
from tgbot.stakes.vocabulary import GAUGES, KINDS

_TITLES = ("ставки", "ставок", "система")
_NAME = Keywords({True: ("имя", "имя персонажа", "зовут", "name")})
_LEVEL_WORD = r"(?:уров(?:ень|ня)|ур|лвл|lvl|level)\b\.?(?: класса)?"
_LEVEL = re.compile(
    rf" ?\(?(?:\b{_LEVEL_WORD}[{DASHES} :=]*([0-9]+)"
    rf"|\b([0-9]+)(?:-?(?:й|ый|го))? ?{_LEVEL_WORD})\)?",
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(rf" [{DASHES}] |: ")
_INLINE_LABEL = re.compile(
    r"(?<=[\w)»])(?<!классовые)(?<!общие) +(?=(?:класс|навыки?|умени[ея]|перки?|малусы?) ?:)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"[\W_]*+(\w[\w ]*+)[\W_]*+")
_DESCRIBED_ITEM = re.compile(
    rf"(?P<bullet>(?>(?:\W|[0-9]+[.)])*))"
    rf"(?P<name>[^:(,]+?)(?::| [{DASHES}]) +(?P<about>.*[^\W\d_].*)"
)
_MODIFIER = re.compile(rf"(?<![\w.,])(?:(?P<plus>\+) ?|[{DASHES}])(?P<amount>[0-9]++)%?(?![.,]?\w)")
_FRACTION = re.compile(r"[0-9][.,][0-9]+$")
_NOTHING = {"нет", "нету", "пока нет", "отсутствуют"}
_WORDS_IN_A_SHORT_NAME = 3
_HIGHEST_UNLABELLED_LEVEL = 10


def read_sheet(text: str, *, named: bool = True) -> Pasted[Draft]:
    """With `named` off, the text describes a character who has been named already."""
    reader = _Reader(named)
    for entry in parse_sheet("\n".join(_plain_lines(text)), _TITLES, KINDS):
        if not reader.read(entry):
            reader.pasted.unread.append(entry.text)
    return reader.pasted


FORM = SheetForm(
    lambda call, _: read_sheet(call.args),
    Draft(),
    WriteSheets,
    EditSheet,
    hint="Начните строку со слова «класс», «навыки», «умения», «перки» или «малусы».",
)


def _plain_lines(text: str) -> Iterator[str]:
    """One label a line. Under a heading, «Меткий: +10 к стрельбе» is an item, and not a label."""
    in_list = described = False
    for line in map(str.strip, _INLINE_LABEL.sub("\n", clean(text)).split("\n")):
        heading, item = _HEADING.fullmatch(line), _DESCRIBED_ITEM.fullmatch(line)
        if heading and KINDS.match(heading[1]):
            in_list = described = True
        elif item and (KINDS.match(item["name"]) or GAUGES.match(item["name"])):
            in_list = False
        elif item and in_list and (item["bullet"] or described or _MODIFIER.match(item["about"])):
            line = f"{item['bullet']}{item['name']} ({re.sub('[()]', '', item['about'])})"
        else:
            in_list, described = in_list and (described or bool(line)), described and not line
        yield line


class _Reader:
    def __init__(self, named: bool) -> None:
        self.pasted = Pasted("", Draft())
        self._wants_name = named
        self._after_name = not named
        self._kind: Kind | None = None  # Of the entry before, if it was a trait.
        self._line = ""  # Of the entry before.

    def read(self, entry: Entry) -> bool:
        after_name, self._after_name = self._after_name, False
        kind = self._kind_of(entry)
        understood = (
            self._read_level(entry)
            or self._read_track(entry)
            or (self._read_trait(kind, entry) if kind else self._read_loose(entry, after_name))
        )
        self._kind, self._line = kind, entry.line
        return understood

    def _kind_of(self, entry: Entry) -> Kind | None:
        if kinds := KINDS.match(entry.label):
            has_class = entry.inherited and self.pasted.draft.class_name
            return None if kinds[0] is Kind.CLASS and has_class else kinds[0]
        # The «Силач» of «перки: Меткий, Силач — ломает двери» only looks like a label.
        if entry.label and entry.line == self._line and self._kind is not Kind.CLASS:
            return self._kind
        return None

    def _read_loose(self, entry: Entry, after_name: bool) -> bool:
        """What has no label of a list: the name, or the class that follows it."""
        is_name = not entry.label or (_NAME.match(entry.label) and not entry.inherited)
        if self._wants_name and is_name:
            self.pasted.name, self._wants_name, self._after_name = entry.value, False, True
            return True
        # «Рик, плут» and «плут 2» under the name are a class; a line of prose is not.
        marked = entry.line == self._line or 0 < (entry.number or 0) <= _HIGHEST_UNLABELLED_LEVEL
        unlabelled = entry.inherited or not (entry.label or ":" in entry.text)
        if after_name and marked and unlabelled and len(entry.name.split()) <= 2:
            return not self.pasted.draft.class_name and self._read_trait(Kind.CLASS, entry)
        return False

    def _read_level(self, entry: Entry) -> bool:
        found = _LEVEL.fullmatch(entry.text)
        if not found:
            return False
        draft, level = self.pasted.draft, integer(found[1] or found[2])
        if entry.line == self._line and self._kind in (Kind.SKILL, Kind.ABILITY) and draft.traits:
            self._add(replace(draft.traits[-1], value=_checked(entry, level, lowest=1)))
        else:
            self.pasted.draft = replace(draft, level=_checked(entry, level, lowest=0))
        return True

    def _read_track(self, entry: Entry) -> bool:
        gauges = GAUGES.match(entry.name)
        if entry.number is None or len(gauges) != 1:
            return False
        # Under a list's label, «психика 2» is a skill.
        if entry.label and (not entry.inherited or not _is_formal(entry.name, gauges[0])):
            return False
        track = Track(entry.number, entry.number if entry.maximum is None else entry.maximum)
        if not (0 <= track.current <= track.greatest and 0 < track.greatest <= LARGEST_TRACK):
            raise Invalid(
                f"{quote(entry.text)}: нужно число от 1 до {LARGEST_TRACK} или пара: 6/10."
            )
        draft = self.pasted.draft
        self.pasted.draft = replace(draft, tracks=draft.tracks | {gauges[0]: track})
        return True

    def _read_trait(self, kind: Kind, entry: Entry) -> bool:
        if fold(entry.value) in _NOTHING:
            return True
        if entry.label and not entry.inherited and not KINDS.match(entry.label):
            entry = replace(entry, value=entry.text, name=entry.text, number=None, note="")
        trait = _learned(kind, entry) if kind.gives_rerolls else _modifying(kind, entry)
        if (
            not any(letter.isalpha() for letter in trait.name)
            or entry.maximum
            or _FRACTION.search(trait.name)
        ):
            return False
        draft = self.pasted.draft
        if kind is not Kind.CLASS:
            self._add(replace(trait, value=trait.value or int(kind.gives_rerolls)))
        elif draft.class_name:
            return False
        else:
            level = draft.level if entry.number is None and not trait.value else trait.value
            self.pasted.draft = replace(draft, class_name=trait.name, level=level)
            if trait.note:
                self.pasted.unread.append(trait.note)
        return True

    def _add(self, trait: Trait) -> None:
        traits = {each.key: each for each in (*self.pasted.draft.traits, trait)}
        self.pasted.draft = replace(self.pasted.draft, traits=tuple(traits.values()))


def _is_formal(name: str, gauge: Gauge) -> bool:
    return fold(name) in (fold(GAUGES.title(gauge)), "жс", "пс")


def _learned(kind: Kind, entry: Entry) -> Trait:
    """The value is 0 if no level is given."""
    name, level, note = entry.name, entry.number, entry.note
    if found := _LEVEL.search(entry.value):
        name, level = entry.value[: found.start()], integer(found[1] or found[2])
        note = entry.value[found.end() :].strip(" ()")
    if level is not None:
        _checked(entry, level, lowest=0 if kind is Kind.CLASS else 1)
    return _trait(kind, name, level or 0, note)


def _modifying(kind: Kind, entry: Entry) -> Trait:
    name, modifier, note = entry.name, entry.number or 0, entry.note
    if found := _MODIFIER.search(entry.value):
        modifier = integer(found["amount"]) * (1 if found["plus"] else -1)
        name = entry.value[: found.start()].rstrip(" ([")
        note = entry.value[found.end() :].strip(f" ,()[]{DASHES}")
        if name.endswith(")") and "(" in name:
            name, _, note = f"{name[:-1]} {note}".strip().partition("(")
        if not name:  # «+5 к торгу»
            name, note = f"{'бонус' if modifier > 0 else 'штраф'} {note}", ""
    if abs(modifier) > limits.MODIFIER:
        raise Invalid(f"{quote(entry.text)}: модификатор может быть не больше {limits.MODIFIER}.")
    return _trait(kind, name, -abs(modifier) if kind is Kind.MALUS else modifier, note)


def _trait(kind: Kind, text: str, value: int, note: str) -> Trait:
    name, *description = _DESCRIPTION.split(text, maxsplit=1)
    if len(name) > limits.NAME and " " in name:  # A sentence: its first words name it.
        name, description = " ".join(name.split()[:_WORDS_IN_A_SHORT_NAME]), [text]
    name = name.strip(f' :=,«»"{DASHES}')
    return Trait(kind, name, value, ", ".join(filter(None, (*description, note))))


def _checked(entry: Entry, level: int, lowest: int) -> int:
    if not lowest <= level <= HIGHEST_LEVEL:
        raise Invalid(f"{quote(entry.text)}: уровень может быть от {lowest} до {HIGHEST_LEVEL}.")
    return level
