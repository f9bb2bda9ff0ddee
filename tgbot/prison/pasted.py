"""A typed or pasted sheet into a name and entries."""

import re
from dataclasses import replace

from domain.prison.sheets import STAT_LIMIT, Entries
from domain.prison.state import Caste, Prison, Stat
from tgbot.game.call import Call
from tgbot.game.russian import signed
from tgbot.game.sheets import Pasted
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.sheets import Entry, parse_sheet, split_copies
from tgbot.parsing.vocabulary import Keywords, Vocabulary
from tgbot.prison.vocabulary import (
    CASTES,
    COLLABORATION,
    EXACT_CASTES,
    EXACT_STATS,
    SHORTENED_STATS,
    STATS,
)

_NAME, _CASTE, _AUTHORITY, _TRACK = "name", "caste", "authority", "track"
_LABELS = Keywords({_NAME: ("имя", "кличка", "погоняло", "прозвище"), _CASTE: ("каста", "масть")})
_NUMBERS = Vocabulary(
    {
        _AUTHORITY: ("авторитет", "авт"),
        _TRACK: ("здоровье", "морозко", "западло", "нарушение режима", "режим"),
    },
    prefixes=False,
)


_WORD_AFTER_NUMBER = re.compile(r"(?<=[0-9]) +([^\W\d_]+)(?=( *[-+=:−–—]? ?[0-9])?)")
_LABELLED_CASTE = re.compile(r"(?<=\w) +(каста[ :]+\w+)", re.IGNORECASE)


def read_sheet(call: Call[Prison], needs_name: bool) -> Pasted[Entries]:
    text = _WORD_AFTER_NUMBER.sub(_set_off, _LABELLED_CASTE.sub(r", \1,", call.args))
    reader = _Reader(text, call.is_gm)
    entries = parse_sheet(text, ("Тюрячка", "Тюрячки"), _LABELS)
    labelled = next((entry for entry in entries if _LABELS.match(entry.label) == (_NAME,)), None)
    reader.name = labelled.value if labelled else ""
    for entry in entries:
        if entry is not labelled:
            reader.read(entry, first=entry is entries[0])
    if needs_name and not reader.name and entries and entries[0].number is None:
        reader.name = "" if entries[0].label else entries[0].value  # An NPC called «Охранник».
    return Pasted(reader.name, reader.entries, reader.unread)


def _set_off(found: re.Match[str]) -> str:
    """The commas that «сил 20 работяга ум 10» was typed without."""
    word, has_number = found[1], found[2]
    if has_number:
        return f", {word}" if EXACT_STATS.match(word) else found[0]
    return f", {word}," if EXACT_CASTES.match(word) else found[0]


class _Reader:
    def __init__(self, text: str, by_gm: bool) -> None:
        self.text = text
        self.by_gm = by_gm
        self.name = ""
        self.entries = Entries()
        self.unread: list[str] = []

    def read(self, entry: Entry, *, first: bool) -> None:
        may_be_name = not self.name and (not entry.label or entry.inherited)
        if self._understands(entry, sure=may_be_name and first):
            return
        if may_be_name and (first or entry.number is None):
            self.name = self._peeled(entry)
        elif self.name and split_copies(f" {entry.text}") == ("", entry.number):
            self.name += f" {entry.text}"  # «Вертухай, x3»
        else:
            self.unread.append(entry.text)

    def _understands(self, entry: Entry, *, sure: bool) -> bool:
        """Where a name is expected, only a `sure` match counts: «Силач 2» is a name."""
        if entry.number is not None:
            return self._number(entry, entry.name, entry.number, sure=sure)
        if len(castes := (EXACT_CASTES if sure else CASTES).match(entry.name)) == 1:
            self._caste(castes[0])
            return True
        if (marks := COLLABORATION.match(entry.name)) and self.by_gm and not sure:
            self.entries = replace(self.entries, collaborator=marks[0])
            return True
        return False

    def _number(self, entry: Entry, name: str, number: int, *, sure: bool) -> bool:
        if _NUMBERS.match(name) == (_AUTHORITY,) and self.by_gm:
            self.entries = replace(self.entries, authority=number)
            return True
        if _NUMBERS.match(name):
            return number == 0
        stats = (SHORTENED_STATS if sure and not entry.signed else STATS).match(name)
        if len(stats) > 1 and entry.text in self.text:
            options = (
                (title, self.text.replace(entry.text, f"{title} {number:+}", 1))
                for title in map(STATS.title, stats)
            )
            raise Ambiguous(f"Уточните: {quote(name)} — это…", options)
        if len(stats) == 1:
            self._stat(stats[0], number)
        return len(stats) == 1

    def _peeled(self, entry: Entry) -> str:
        """The name in «Лом работяга сил 20», typed with no commas."""
        words = entry.name.split()
        if entry.number is None:
            whole = True
        elif len(words) > 1 and self._number(entry, words[-1], entry.number, sure=True):
            whole = False
            words.pop()
        else:
            return entry.value
        # «Старый Вор» is a name, where «Лом вор» is a name and a caste.
        if len(words) > 1 and words[-1].islower() and (castes := EXACT_CASTES.match(words[-1])):
            self._caste(castes[0])
            return " ".join(words[:-1])
        if len(castes := EXACT_CASTES.match(entry.note)) == 1:
            self._caste(castes[0])
            return " ".join(words)
        return entry.value if whole else " ".join(words)

    def _stat(self, stat: Stat, number: int) -> None:
        title = STATS.title(stat)
        if abs(number) > STAT_LIMIT:
            raise Invalid(f"{title}: можно от −{STAT_LIMIT} до +{STAT_LIMIT}.")
        if (earlier := self.entries.stats.get(stat, number)) != number:
            raise Invalid(f"{title} встречается дважды: {signed(earlier)} и {signed(number)}.")
        self.entries = replace(self.entries, stats={**self.entries.stats, stat: number})

    def _caste(self, caste: Caste) -> None:
        if (earlier := self.entries.caste or caste) is not caste:
            raise Invalid(f"Каста указана дважды: {CASTES.title(earlier)} и {CASTES.title(caste)}.")
        self.entries = replace(self.entries, caste=caste)
