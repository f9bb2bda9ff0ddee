"""Earlier cards, as they are to read after an action that restores, amends or reveals theirs.

Those of the actions that it undoes are struck out in `reports.py`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from domain.game.events import Action
from domain.game.fold import HistoryCorrected, Past, corrected_by, evolve, undone_by
from domain.game.secrecy import SecretRevealed
from domain.game.standing import Standing, standing_of, targets_of
from domain.game.state import Game, World
from tgbot.game.cards import Card
from tgbot.game.remarks import remark_on
from tgbot.game.reports import MOST_MARKED, action_key, cards_of, ordinary_cards
from tgbot.game.russian import action_number, lines
from tgbot.game.stage import Report
from tgbot.game.telling import action_card, tell
from tgbot.markup import italic, plain, struck

# One viewer's report of an action, given the game before and after it.
Reporter = Callable[[Action, Game[Any], Game[Any]], Report[Any] | None]


def touched_by(action: Action, past: Iterable[Action]) -> set[int]:
    """The action's targets, and theirs: undoing an adjustment changes the roll's card too."""
    corrected = set(corrected_by([action]))
    causes = (action, *(each for each in past if each.number in corrected))
    amended = (number for each in causes for event in each.events for number in event.amends())
    revealed = (event.number for each in causes for event in each.all(SecretRevealed))
    return {*corrected, *amended, *revealed} - {0}


@dataclass(frozen=True)
class Hindsight:
    action: Action
    game: Game[Any]  # After it.
    past: Past[Any]  # Up to it, and from before all that it touches.

    @cached_property
    def touched(self) -> list[Action]:
        numbers = touched_by(self.action, self.past.actions)
        return [each for each in self.past.actions if each.number in numbers][-MOST_MARKED:]

    def cards(self, reporter: Reporter) -> list[Card]:
        """Edits, the last for each key."""
        standing = (each for each in self.touched if each.number not in self._undone)
        redrawn = (card for each in standing for card in self._redrawn(each, reporter))
        return [
            replace(card, anew=False, sole=False, alarm=False, refresh=True)
            for card in {each.key: each for each in (*redrawn, *self._spent(reporter))}.values()
        ]

    @cached_property
    def _undone(self) -> set[int]:
        return undone_by((*self.past.actions, self.action))

    @cached_property
    def _in_force(self) -> list[Action]:
        return [
            each for each in (*self.past.actions, self.action) if each.number not in self._undone
        ]

    @cached_property
    def _worlds_before(self) -> dict[int, World[Any]]:
        return {each.number: world for each, world in self.past.worlds_without(self._undone)}

    def _redrawn(self, action: Action, reporter: Reporter) -> Iterator[Card]:
        key = action_key(action)
        later = [each for each in self._in_force if action.number in targets_of(each)]
        standing = standing_of(action, later)
        before = Game(self.game.ledger, self._worlds_before[action.number])
        report = reporter(action, before, Game(before.ledger, evolve(before, action).world))
        if report is None:
            return
        cards = cards_of(report, again=True)
        plain_card = replace(action_card(report.action, report.after), key=key)
        own = next((card for card in cards if card.key == key), plain_card)
        if own.text:
            yield self._unless_revealed(self._as_amended(own, standing, reporter), action)
        yield from (card for card in cards if card.key != key and self._was_struck(card))

    def _was_struck(self, card: Card) -> bool:
        """Whether it is the card of something that a restored action opened: `request.12`."""
        return card.key.partition(".")[2] in map(str, corrected_by([self.action]))

    def _as_amended(self, card: Card, standing: Standing, reporter: Reporter) -> Card:
        report = reporter(standing.action, self.game, self.game) if standing.amenders else None
        for fresh in ordinary_cards(report) if report else ():
            text = fresh.text if standing.counts else struck(plain(fresh.text))
            return replace(card, text=lines(text, italic(remark_on(standing))))
        return card

    def _unless_revealed(self, card: Card, action: Action) -> Card:
        for later in self._in_force:
            if any(event.number == action.number for event in later.all(SecretRevealed)):
                mark = italic(f"🔎 Раскрыто всем: {action_number(later.number)}")
                return Card(lines(card.text, mark), key=card.key)
        return card

    def _spent(self, reporter: Reporter) -> Iterator[Card]:
        """The undos that this action overrules lose their «Вернуть»."""
        overruled, gone = set(corrected_by([self.action])), undone_by([self.action])
        for earlier in reversed(self.past.actions):
            numbers = [each for each in corrected_by([earlier]) if each in overruled]
            overruled.difference_update(numbers)
            if not numbers or earlier.undoable:
                continue
            report = reporter(earlier, self.game, self.game)
            if report and (seen := [e.number for e in report.corrected if e.number in numbers]):
                since = HistoryCorrected(
                    undone=tuple(each for each in seen if each in gone),
                    restored=tuple(each for each in seen if each not in gone),
                )
                text = lines(ordinary_cards(report)[0].text, italic(tell(since, report.after)))
                yield Card(text, key=action_key(earlier))
