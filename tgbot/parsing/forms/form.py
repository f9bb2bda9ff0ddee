"""What a form comes to."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Fact:
    """`value` is a number, a choice, or the text of a `TEXT` field or of one item of a `LIST`."""

    key: Any
    value: Any
    text: str  # As typed, with its label, for a refusal.
    maximum: int | None = None
    follows: bool = False  # It stands on one line with the fact before it.


@dataclass
class Form:
    name: str = ""
    facts: list[Fact] = field(default_factory=list)
    description: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # A known label, with what it cannot hold.
    doubted: list[str] = field(default_factory=list)  # Description that looks like a fact.
    printed: list[str] = field(default_factory=list)  # What only play changes, from our own sheet.
    whole: bool = False  # A sheet of its own, rather than a change to one.
