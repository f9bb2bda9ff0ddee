"""All that shared code knows of how a rule system speaks.

Beside a presenter, a system registers its events with `tell` and `offer`, and its refusals with
`explain` (see `telling.py`). It must have the verbs `char`, `npc`, `roll` and `check`, and the
button verb `answer` (see `request_cards.py`).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any, Generic, TypeVar

from domain.game.events import Event
from domain.game.roll import Roll, Term
from domain.game.state import Deadline, Request, S, World
from domain.game.system import Owed, System
from domain.game.turn import Command
from domain.game.value import Value
from tgbot.game.cards import Button, Card, Keyboard, Result
from tgbot.game.glossary import BOOK, BookTerm, Glossary
from tgbot.game.roll_text import first_faces, verdict_text
from tgbot.game.stage import Report, Stage
from tgbot.game.telling import tell
from tgbot.game.verbs import Verb
from tgbot.parsing.text import fold
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

# Starts a game, with a command that is part of its first action, and a title if none was typed.
Opening = Callable[[Command | None, str], Result]


class RulePage(Value):
    names: tuple[str, ...]  # The title, then other words that find it.
    rule: str  # What the book says, in our words.
    reading: str = ""  # How we read what it leaves open.
    house_rules: tuple[str, ...] = ()
    listed: bool = True  # Otherwise it has no button, and is found only by its names.


class HouseRuleText(Value):
    names: tuple[str, ...]  # A title of up to 30 characters, then other words that find it.
    values: Mapping[int, str]  # The choices on buttons. A switch has 0 and 1.
    unit: str = ""  # For a number that is typed rather than chosen.

    def of(self, value: int) -> str:
        return self.values.get(value) or f"{value} {self.unit}".strip()


class HistoryFilter(Value):
    """`/history раны` finds these events; `/history глава 2` finds the tag `chapter:2`."""

    names: tuple[str, ...]
    events: tuple[type, ...] = ()
    tag: str = ""


class Setting(Value):
    """A line of `/settings` that reads its own arguments."""

    names: tuple[str, ...]  # The title, then other words that find it.
    shown: Callable[[Stage[Any]], str]
    change: Callable[[Any, Words], Result]  # From a `Call`, and the words after its name.


class Track(Value):
    """A number that the chronicle plots over time."""

    title: str
    value: int
    bounds: tuple[int, int] | None = None


_Named = TypeVar("_Named", RulePage, HouseRuleText, HistoryFilter)


class Presenter(ABC, Generic[S]):
    system: System[S]
    names: tuple[str, ...]  # The title, then other spellings.
    blurb: str  # One line, for someone choosing a system.
    verbs: tuple[Verb, ...]
    rule_pages: tuple[RulePage, ...] = ()
    house_rules: Mapping[str, HouseRuleText] = {}
    history_filters: tuple[HistoryFilter, ...] = ()
    # Its events that a game session's recap should recall.
    milestones: tuple[type[Event], ...] = ()
    # What to say in place of a hidden character's event, by the event's name: «рана».
    veiled_events: Mapping[str, str] = {}
    # For its own `TooMany.what`, in the genitive plural: «бойцов в бою».
    limit_names: Mapping[str, str] = {}
    # Its verbs that the bare `/secret` offers, with their labels.
    secret_verbs: Mapping[str, str] = {}
    # Other words for its commands: `{"roll Силище": "сила, силище"}`. See `CommandNames`.
    synonyms: Mapping[str, str] = {}
    settings: tuple[Setting, ...] = ()
    # What a group may rename, by keys that are stored, and the words that no new name may take.
    terms: Mapping[str, BookTerm] = {}
    keywords: tuple[Vocabulary[Any], ...] = ()
    glossary: Glossary = BOOK
    _book: "Presenter[S] | None" = None

    @property
    def book(self) -> "Presenter[S]":
        """The presenter of a game that has changed no words."""
        return self._book or self

    @property
    def title(self) -> str:
        return self.names[0]

    def for_game(self, world: World[S]) -> "Presenter[S]":
        """The presenter whose verbs, house rules and labels are this game's.

        Extend it for a system whose games carry their own rules: give the same one for the same.
        """
        if not world.own_words:
            return self.book
        return _in_own_words(self.book, tuple(world.own_words.items()))

    def beside_rules(self, call: Any) -> str | None:
        """If this `/newgame` brings rules for the system, the rest of its arguments."""
        return None

    def opening(self, call: Any, start: Opening) -> Result:
        """What `/newgame` comes to. A system whose games carry their own rules gets them first."""
        return start(None, "")

    def reworded(self, change: Callable[[str], str]) -> "Presenter[S]":
        """A copy, with its help, rule pages and other fixed texts changed."""

        def titled(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dict.fromkeys((change(names[0]), *names)))

        other = copy(self)
        other._book = self.book
        other.verbs = tuple(
            replace(each, summary=change(each.summary), help=change(each.help))
            for each in self.verbs
        )
        other.rule_pages = tuple(
            replace(
                page, names=titled(page.names), rule=change(page.rule), reading=change(page.reading)
            )
            for page in self.rule_pages
        )
        other.house_rules = {
            key: replace(text, names=titled(text.names)) for key, text in self.house_rules.items()
        }
        other.veiled_events = {name: change(text) for name, text in self.veiled_events.items()}
        return other

    @abstractmethod
    def sheet(self, stage: Stage[S], character: int) -> list[str]:
        """`Label: value` lines. The name goes above them; death, things and deadlines below."""

    @abstractmethod
    def party_line(self, stage: Stage[S], character: int) -> str:
        """A living character at a glance, to follow its name."""

    @abstractmethod
    def gm_controls(self, stage: Stage[S], character: int) -> Keyboard:
        """The system's part of the «Мастеру» menu for a living character."""

    @abstractmethod
    def pad(self, stage: Stage[S]) -> Keyboard:
        """Buttons that roll for whoever taps."""

    @abstractmethod
    def roll_title(self, stage: Stage[S], roll: Roll) -> str:
        """What is rolled, for the first line of a card: «Силище», «Большая ставка»."""

    def roll_headline(self, stage: Stage[S], roll: Roll) -> str:
        """What follows the name on a roll's card. The terms' line may already name the trait."""
        return roll.reason or self.roll_title(stage, roll)

    def judged_dice(self, stage: Stage[S], roll: Roll) -> str:
        """The dice of a roll that has a `Judgement`, and the numbers that decided it."""
        return first_faces(roll)

    def term_label(self, roll: Roll, term: Term) -> str:
        """The word after a term of one of the system's own kinds: «Силище», «рана»."""
        return term.name

    def number_names(self, stage: Stage[S], character: int | None) -> Vocabulary[str] | None:
        """How dice name the keys of `System.numbers`. With no character, those that all have."""
        return None

    def number_title(self, key: str) -> str:
        return key

    def roll_words(self, stage: Stage[S]) -> Iterable[Vocabulary[Any]]:
        """What its `/roll` may begin with, and a macro therefore cannot be called."""
        return ()

    def roll_again(self, stage: Stage[S], roll: Roll) -> str:
        """The line that repeats one of the system's rolls, if a player could have typed it."""
        return ""

    def known_terms(self, stage: Stage[S], roll: Roll) -> Iterable[Term]:
        """Named modifiers of the character that the roll lacks, for `/adjust` to offer."""
        return ()

    def roll_remark(self, stage: Stage[S], roll: Roll) -> str:
        """A line under the verdict."""
        return ""

    def retell(self, stage: Stage[S], events: Iterable[Event]) -> Iterable[str]:
        """An action's sentences, for a system in which several events read better as one."""
        return (tell(event, stage) for event in events)

    def request_label(self, request: Request) -> str:
        return "Бросить"

    def request_odds(self, stage: Stage[S], request: Request, character: int) -> int | None:
        """In percent. Not called for a character whose numbers are hidden."""
        return None

    def request_buttons(self, stage: Stage[S], request: Request) -> Keyboard:
        """Rows to go under «Бросить»."""
        return ()

    def answer_buttons(self, stage: Stage[S], request: Request, character: int) -> Iterable[Button]:
        """For `/waiting`: the character's ways to answer, beside «Бросить»."""
        return ()

    def answer_in_play(self, stage: Stage[S], request: Request, character: int) -> bool:
        """Whether the character has rolled, but may yet reroll: the request is not complete."""
        return False

    def answer_verdict(self, roll: Roll) -> str:
        """What a final answer to a request comes to."""
        return verdict_text(roll)

    def sheet_buttons(self, stage: Stage[S], character: int) -> Keyboard:
        return ()

    def tracks(self, stage: Stage[S], character: int) -> Iterable[Track]:
        """Not called for a character whose numbers are hidden."""
        return ()

    def deadline_title(self, deadline: Deadline) -> str:
        """What happens at one of the system's deadlines: «смерть от ран»."""
        return deadline.kind

    def owed_text(self, owed: Owed) -> str:
        """What is awaited: «ход в бою»."""
        return owed.kind

    def owed_buttons(self, stage: Stage[S], owed: Owed) -> Iterable[Button]:
        """For `/waiting`: to make the move, or for a GM to make it for the absent."""
        return ()

    def skip_line(self, stage: Stage[S], owed: Owed) -> str:
        """The line by which a GM stops waiting for the move. With none, its deadline goes."""
        return ""

    def cards(self, report: Report[S]) -> list[Card] | None:
        """An action's cards, where `action_card` will not do. They outrank `open_cards`."""
        return None

    def open_cards(self, stage: Stage[S]) -> Iterable[Card]:
        """The keyed cards of all that is open now, with their scenes.

        After each action, an undo too, those that changed are edited, those that appeared are
        posted, and those that went without a last word from `cards` are marked as closed.
        """
        return ()

    def whisper(self, report: Report[S]) -> str:
        """For the GMs' private chats: what they must know of a hidden character's action."""
        return ""

    def popup(self, report: Report[S]) -> str | None:
        """For whoever tapped, in their own view. None: the action's sentences."""
        return None


@lru_cache(maxsize=256)
def _in_own_words(
    book: Presenter[Any], own: tuple[tuple[str, tuple[str, ...]], ...]
) -> Presenter[Any]:
    glossary = Glossary(book.terms, dict(own))

    def found_by_them(named: _Named) -> _Named:
        return replace(named, names=(*named.names, *glossary.named_in(named.names)))

    other = book.reworded(glossary.reword)
    other.glossary = glossary
    other.rule_pages = tuple(map(found_by_them, other.rule_pages))
    other.history_filters = tuple(map(found_by_them, other.history_filters))
    other.house_rules = {key: found_by_them(text) for key, text in other.house_rules.items()}
    synonyms, aliases = dict(book.synonyms), dict[str, list[str]]()
    for key, names in glossary.own.items():
        if command := book.terms[key].command:
            typed = list(map(fold, names))
            synonyms[command] = ", ".join(filter(None, (synonyms.get(command), *typed)))
            aliases[command] = [name for name in typed if " " not in name]
    other.synonyms = synonyms
    other.verbs = tuple(
        replace(each, names=tuple(dict.fromkeys((*each.names, *aliases.get(each.name, ())))))
        for each in other.verbs
    )
    return other
