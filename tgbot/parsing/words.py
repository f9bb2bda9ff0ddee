"""The arguments of one command, read from the left.

Each `take_*` looks at what comes next, skipping commas and filler prepositions. It removes what
it understood, or returns None and removes nothing. It may raise `Invalid` or `Ambiguous`.

    words = Words("Лому 2 выстрел в упор")
    target = words.need_name(cast)
    wounds = words.take_number(1, 10)
    reason = words.rest()

For arguments that come in any order, see `slots.fill`. End with `rest` or `finish`, so that
nothing typed is dropped. `rest` checks the reason for arguments: see `leftovers`.
"""

import re
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Any, TypeVar

from tgbot.parsing import durations, numbers
from tgbot.parsing.cursor import Cursor, Span
from tgbot.parsing.declension import is_in_dictionary
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.names import Cast
from tgbot.parsing.numbers import Number
from tgbot.parsing.phrases import Match, Source
from tgbot.parsing.spelling import FILLERS, Tier
from tgbot.parsing.vocabulary import Keywords, Vocabulary

T = TypeVar("T")

EVERYONE = ("все", "всем", "всех", "all")

MOST_OPTIONS = 30
_SHORT_WORD = 4  # A longer real word, alone, is more likely the work of autocorrect.
_DEEPEST_LIKELY_MINUS = 4  # The dash of «сложность-12» only joins.
_LARGEST_REFERENCE = 10**9

_D100 = re.compile(r"(?:\+ *)?1?[dдкk](?:100|%)(?![\w!*/]|[.,][0-9])")
_SIGN = re.compile(r"[-+=]")
_WORD_AHEAD = re.compile(r" +[^\W\d_]")
_TRAILING_PREPOSITION = re.compile(r" [вксоу](?= +[^\W\d_])")
_LAST_FILLER = re.compile(rf"(?:\b(?:{'|'.join(sorted(FILLERS))}) +)?[(«\"]?$", re.IGNORECASE)
_NOT_A_LIST = re.compile(r"[\s,]*(?:за|у|от|для|по|на|ко?|во?)\s")


class Words(Cursor):
    def take(self, vocabulary: Source[T], anywhere: bool = False) -> T | None:
        """The value named next. `anywhere` also looks past other words, up to a reason's dash."""
        if located := self._locate(vocabulary):
            self._take(located[0], located[1].end)
        elif anywhere and (located := self._locate_anywhere(vocabulary)):
            self.cut_out(located[0], located[1].end)
        else:
            return None
        found = located[1]
        if len(found.values) > 1 or (found.tier is Tier.TYPO and vocabulary.confirms_typos):
            raise self._which([(vocabulary, found)])
        return found.values[0]

    def peek(self, vocabulary: Source[T]) -> Match[T] | None:
        """What `take` would find. Of two matches, the one with the lower `rank` is better."""
        located = self._locate(vocabulary)
        return located[1] if located else None

    def take_name(self, cast: Cast, anywhere: bool = False) -> int | None:
        return self.take(cast, anywhere)

    def need_name(self, cast: Cast) -> int:
        """Like `take_name`, but refuses a missing or unknown name."""
        found = self.take(cast)
        if found is None:
            raise self.unknown_name()
        return found

    def unknown_name(self) -> Invalid:
        """The refusal for when a name should have come next."""
        if not self:
            return Invalid("Не указано, о ком речь.")
        return Invalid(f"Не знаю персонажа {quote(self.next_word)}.")

    def take_group(self, cast: Cast) -> tuple[int, ...]:
        """«вертухаи», in any case, for Вертухай-А and Вертухай-Б."""
        start, found = self._locate(cast) or (0, None)
        if not found or not cast.is_plural(found, self._folded[: found.end].split()[-1]):
            return ()
        self._take(start, found.end)
        return cast.living_among(found.values)

    def take_names(self, cast: Cast) -> list[int]:
        """«Лом, Кабан и Щегол», each once. In «Лом за Кабана» the list is only Лом."""
        ids: dict[int, None] = {}
        while True:
            if group := self.take_group(cast):
                ids |= dict.fromkeys(group)
            elif (found := self.take(cast)) is not None:
                ids[found] = None
            else:
                break
            if _NOT_A_LIST.match(self._folded, self._head):
                break
        return list(ids)

    def take_keyword(self, *spellings: str) -> bool:
        """One of these words, with any ending or layout; never a prefix or a typo of it."""
        return self.take(_keyword(spellings)) is not None

    def take_everyone(self) -> bool:
        return self.take_keyword(*EVERYONE)

    def take_sign(self) -> str:
        """The "+", "-" or "=" of «+пайка», or ""."""
        found = self.take_pattern(_SIGN)
        return found[0] if found else ""

    def take_number(self, low: int, high: int) -> Number | None:
        """«2», «+ 10», «–1», «=2», «две». The bounds are for its absolute value."""
        if not (found := self.take_pattern(numbers.NUMBER)):
            return None
        number = Number(numbers.bounded(found["amount"], low, high), numbers.sign_of(found["sign"]))
        self._doubt_long_dash(found)
        return number

    def take_fraction(self, high: int) -> tuple[int, int] | None:
        """«8/12», «=8/12», «8 из 12»."""
        if not (found := self.take_pattern(numbers.FRACTION)):
            return None
        return numbers.bounded(found[1], 0, high), numbers.bounded(found[2], 0, high)

    def take_modifier(self) -> int | None:
        """«+10», «– 10»; explicitly «бонус +70», «штраф 10»."""
        if not (found := self.take_pattern(numbers.MODIFIER)):
            return None
        self._doubt_long_dash(found)
        return numbers.modifier(found)

    def take_threshold(self, signed: bool = False) -> int | None:
        """«60»; explicitly «сл60», «70+», «сложность +70», «против 60»; if `signed`, «сл -1»."""
        if not (found := self.take_pattern(numbers.THRESHOLD)):
            return None
        if found["minus"] and not signed:
            raise Invalid("Сложность не бывает отрицательной.")
        if found["plus"]:
            self.last = self.last._replace(explicit=True)
        amount = numbers.bounded(found["amount"], 0, numbers.MODIFIER_LIMIT)
        if found["minus"]:
            return -amount
        lead = self.text[found.start() : found.start("amount")].rstrip()
        if signed and 0 < amount <= _DEEPEST_LIKELY_MINUS and lead.endswith(("-", "−")):
            options = ((f"Сложность {sign}{amount}", f"сл {sign}{amount}") for sign in ("", "−"))
            raise self.ask(f"{self._quote_last()} — это минус или тире?", options)
        return amount

    def take_d100(self) -> bool:
        """The «d100» of «сила d100+10», where a check rolls that die anyway."""
        return self.take_pattern(_D100) is not None

    def take_reference(self) -> int | None:
        """An action's number: «12», «№12», «#12». The secret «С1» is -1."""
        if not (found := self.take_pattern(numbers.REFERENCE)):
            return None
        number = numbers.integer(found["amount"])
        if not 0 < number < _LARGEST_REFERENCE:
            raise Invalid(f"Действия с номером {quote(found['amount'])} нет.")
        return -number if found["secret"] else number

    def take_duration(self) -> timedelta | None:
        """«+20м», «полчаса», «2 часа 10 минут». Asks what a bare «20» or «1:30» counts."""
        if found := self.take_pattern(durations.DURATION):
            return durations.duration(found)
        if found := self.take_pattern(durations.CLOCK):
            durations.refuse_negative(found)
            large, small = int(found["large"]), int(found["small"])
            spans = [f"{large} ч {small} мин", f"{large} мин {small} сек"]
        elif found := self.take_pattern(durations.BARE_NUMBER):
            durations.refuse_negative(found)
            if not 0 < float(found["amount"].replace(",", ".")) < 1000:
                raise Invalid(f"Не понимаю, сколько это времени: {quote(found['amount'])}.")
            spans = [f"{found['amount'][-8:]} {unit}" for unit in ("мин", "ч")]
        else:
            return None
        raise self.ask(f"{self._quote_last()} — это сколько?", ((one, one) for one in spans))

    def ask_between(self, sources: Sequence[Source[Any]]) -> Ambiguous:
        """The question for a next word that `peek` finds equally well in several sources."""
        readings = []
        for source in sources:
            if located := self._locate(source):
                readings.append((source, located[1]))
                self.last = Span(located[0], located[1].end)
        return self._which(readings)

    def _which(self, readings: Sequence[tuple[Source[Any], Match[Any]]]) -> Ambiguous:
        options = [
            (source.title(value), source.exact(value))
            for source, found in readings
            for value in found.values
        ]
        typed = self._quote_last()
        if len(options) > MOST_OPTIONS:
            raise Invalid(f"Под {typed} подходит слишком многое: напишите точнее.")
        if readings[0][1].tier is not Tier.TYPO:
            return self.ask(f"Уточните: {typed} — это…", options)
        doubt = self.ask(f"Похоже на опечатку: {typed} — это…", options)
        before = _LAST_FILLER.sub("", self.text[: self.last.start])
        if not before:
            return doubt
        as_reason = f"{before.rstrip()} — {self.text[len(before) :].lstrip()}"
        return Ambiguous(doubt.question, (*doubt.options, ("Нет, это пояснение", as_reason)))

    def _locate(self, source: Source[T]) -> tuple[int, Match[T]] | None:
        for start in self._starts():
            found = self._find(source, start)
            if found and self._is_closed(start, found.end):
                return start, found
        return None

    def _find(self, source: Source[T], start: int) -> Match[T] | None:
        found = source.find(self._folded, start)
        if not found:
            return None
        if source.confirms_typos and _TRAILING_PREPOSITION.match(self.text, found.end - 2):
            # «вертухаю в глаз» need not be about Вертухай-В.
            return source.find(self._folded[: found.end - 2], start) or found
        in_a_sentence = start > 0 or _WORD_AHEAD.match(self._folded, found.end)
        if found.tier is Tier.TYPO and (in_a_sentence or found.end - start <= _SHORT_WORD):
            # «ломаю» is one letter off «Лома», and «урон» off «прон», but both are words.
            return None if is_in_dictionary(self._folded[start : found.end]) else found
        return found

    def _locate_anywhere(self, source: Source[T]) -> tuple[int, Match[T]] | None:
        places = ((start, self._find(source, start)) for start in self._starts_anywhere())
        located = ((start, found) for start, found in places if found)
        return min(located, key=lambda place: place[1].tier, default=None)

    def _doubt_long_dash(self, found: re.Match[str]) -> None:
        """«— 2 двери» is as likely a reason as a minus."""
        typed = self.text[found.start() : found.end()]
        if typed.startswith("— ") and _WORD_AHEAD.match(self._folded, found.end()):
            amount = typed[1:].strip()
            raise self.ask(
                f"{quote(typed)} — это минус или начало пояснения?",
                [(f"Минус {amount[:20]}", f"-{amount}"), ("Пояснение", f"— {typed}")],
            )

    def _quote_last(self) -> str:
        return quote(self.text[self.last.start : self.last.end])


@lru_cache(maxsize=512)
def _keyword(spellings: tuple[str, ...]) -> Vocabulary[bool]:
    return Keywords({True: spellings})
