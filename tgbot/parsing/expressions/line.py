"""A place in typed text that, unlike `Words`, minds every space and can step back."""

import re
from collections.abc import Iterable

from domain.dice import limits
from tgbot.parsing.errors import Ambiguous, Invalid, quote

_WORD_AHEAD = re.compile(r" +[^\W\d_]")


class Line:
    def __init__(self, typed: str, folded: str, start: int) -> None:
        self.typed = typed
        self.folded = folded
        self.start = self.at = start
        self.met_dice = False  # Until then, a fault only means that the text is something else.

    @property
    def ended(self) -> bool:
        return self.at == len(self.folded)

    @property
    def too_long(self) -> bool:
        return self.at - self.start > limits.LENGTH

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.folded, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.folded, self.at):
            self.at = found.end()
        return found

    def step_inside(self, quoted: re.Match[str]) -> None:
        """Read on as if the quotes were spaces."""
        self.at = quoted.start() + 1
        self.folded = f"{self.folded[: quoted.end() - 1]} {self.folded[quoted.end() :]}"

    def word_follows(self, found: re.Match[str]) -> bool:
        return bool(_WORD_AHEAD.match(self.folded, found.end()))

    def since(self, start: int) -> str:
        """What was typed from there to here."""
        return self.typed[start : self.at].strip()

    def ask(self, start: int, question: str, options: Iterable[tuple[str, str]]) -> Ambiguous:
        """A doubt about the text from `start` to here, and what each answer puts in its place."""
        before, after = self.typed[:start], self.typed[self.at :]
        return Ambiguous(
            f"{quote(self.since(start))} — {question}",
            ((label, (before + new + after).strip()) for label, new in options),
        )

    def as_reason(self, start: int) -> tuple[str, str]:
        """The answer that the text from `start` on is prose. One dash could be a minus."""
        return "Это пояснение", f" — — {self.since(start)}"

    def unknown(self) -> Invalid:
        """The refusal of whatever comes next."""
        notation = " ".join(self.typed[self.at :].split(maxsplit=2)[:2])
        first = notation.partition(" ")[0]
        return Invalid(
            f"Не понимаю {quote(first if len(first) > 1 else notation)} в записи броска."
        )
