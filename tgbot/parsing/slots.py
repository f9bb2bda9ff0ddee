"""Arguments that come in any order at the head of a command.

    who, stat = Slot(cast), Slot(STATS)
    difficulty = Slot(Words.take_threshold)
    bonuses = Slot(Words.take_modifier, most=10)
    fill(words, stat, who, difficulty, bonuses)
    reason = words.rest()

    if bonuses.value == 70 and not bonuses.span.explicit:
        options = [("Бонус", "бонус +70"), ("Сложность", "сл 70")]
        raise words.ask("Это бонус или сложность?", options, at=bonuses.span)

The first word that fits no open slot, or a free-standing dash, starts the reason.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from tgbot.parsing.cursor import Span
from tgbot.parsing.names import Cast
from tgbot.parsing.phrases import Match, Source
from tgbot.parsing.spelling import Tier
from tgbot.parsing.words import Words

T = TypeVar("T")


class Slot(Generic[T]):
    """A place for at `most` so many arguments of one kind.

    It reads from a `Vocabulary`, a `Cast`, or any function that takes from `Words`, such as
    `lambda words: words.take_number(1, 10)`. None and False mean that nothing was taken.
    """

    def __init__(self, reader: Source[T] | Callable[[Words], T | None], *, most: int = 1) -> None:
        self.reader = reader
        self.most = most
        self.values: list[T] = []
        self.spans: list[Span] = []

    @property
    def value(self) -> T | None:
        return self.values[0] if self.values else None

    @property
    def span(self) -> Span:
        """Where `value` stood, for `Words.ask`. Only a filled slot has one."""
        return self.spans[0]

    def read(self, words: Words) -> bool:
        # Room for two is for two roles, as in a contest, and not for a list.
        if self.most > 2 and isinstance(self.reader, Cast) and self._read_group(words, self.reader):
            return True
        value = self.reader(words) if callable(self.reader) else words.take(self.reader)
        if value is None or (value is False and callable(self.reader)):
            return False
        self.values.append(value)
        self.spans.append(words.last)
        return True

    def _read_group(self: "Slot[Any]", words: Words, cast: Cast) -> bool:
        group = words.take_group(cast)
        self.values += group
        self.spans += [words.last] * len(group)
        return bool(group)


def keyword(*spellings: str) -> Slot[bool]:
    return Slot(lambda words: words.take_keyword(*spellings))


def fill(words: Words, *slots: Slot[Any]) -> None:
    """Read arguments into the slots for as long as the next word fits one."""
    while fill_one(words, *slots):
        pass


def fill_one(words: Words, *slots: Slot[Any]) -> bool:
    """Read the next argument into the slot that it fits best; False if it fits none.

    A word known for sure comes first, then the functions in their order, then a guess: so «сл 55»
    is a difficulty, not the start of «сложно». Of equally sure slots the first wins, and equal
    guesses are asked about.
    """
    if not words:
        return False
    open_slots = [slot for slot in slots if len(slot.values) < slot.most]
    best = _best_matches(words, open_slots)
    if best and best[0][2].tier <= Tier.PART:
        return best[0][0].read(words)
    if any(slot.read(words) for slot in open_slots if callable(slot.reader)):
        return True
    rivals = list(dict.fromkeys(source for _, source, _ in best))
    if len(rivals) > 1:
        raise words.ask_between(rivals)
    return bool(best) and best[0][0].read(words)


def _best_matches(
    words: Words, slots: list[Slot[Any]]
) -> list[tuple[Slot[Any], Source[Any], Match[Any]]]:
    matches = []
    for slot in slots:
        if not callable(slot.reader) and (found := words.peek(slot.reader)):
            matches.append((slot, slot.reader, found))
            if found.tier is Tier.EXACT and found.end == len(words.text):
                break  # nothing can beat it
    best = min((found.rank for _, _, found in matches), default=None)
    return [match for match in matches if match[2].rank == best]
