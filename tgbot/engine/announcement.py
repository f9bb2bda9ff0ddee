"""Who is told of an action, and where. Each is told what their own view of it holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from domain.game.events import GM, PUBLIC, Action, Viewer
from domain.game.fold import corrected_by
from domain.game.state import Game
from domain.game.visibility import view_action
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.origin import Origin, Outgoing, Place
from tgbot.game.cards import Card
from tgbot.game.reports import board_refresh, cards_of, popup_of, secret_stub
from tgbot.game.stage import Report, stage_for


class Step(NamedTuple):
    before: Game[Any]
    action: Action
    after: Game[Any]
    past: tuple[Action, ...]  # What the command looked back on.


@dataclass(frozen=True)
class Announcement:
    game: LoadedGame
    step: Step
    origin: Origin
    quotes: Mapping[str, str]

    def messages(self) -> Iterator[Outgoing]:
        return self._confided() if self.step.action.secret else self._announced()

    def popup(self) -> str:
        own = self._report(self.game.viewer(self.step.action.by))
        return popup_of(own) if own else "Готово"

    def _announced(self) -> Iterator[Outgoing]:
        action, record, here = self.step.action, self.game.record, self.origin.place
        if record.chat_id and (public := self._report(PUBLIC)):
            for card in cards_of(public) + (board_refresh(public) if record.has_board else []):
                yield Outgoing(card, Place(record.chat_id, action.scene), PUBLIC)
        if here.private:
            viewer = self.game.viewer(action.by)
            copies = (replace(card, key="") for card in self._cards(viewer) if not card.refresh)
            yield from (Outgoing(card, here, viewer) for card in copies)
        if any(self.step.after.character(who).hidden for who in action.characters):
            report = self._report(GM)
            if text := report and report.after.presenter.whisper(report):
                gms = self._private_chats(*self.step.after.ledger.gms)
                yield from (Outgoing(Card(text), chat, gm) for gm, chat in gms if chat != here)

    def _confided(self) -> Iterator[Outgoing]:
        action, gms = self.step.action, self.step.after.ledger.gms
        if not self.origin.place.private:
            yield Outgoing(secret_stub(action), self.origin.place, PUBLIC)
        for viewer, chat in self._private_chats(action.by, action.confidant, *gms):
            yield from (Outgoing(card, chat, viewer) for card in self._cards(viewer))

    def _private_chats(self, *members: int | None) -> Iterator[tuple[Viewer, Place]]:
        for member in dict.fromkeys(members):
            if (person := self.game.people.get(member or 0)) and person.user_id:
                yield self.game.viewer(member), Place(person.user_id)

    def _cards(self, viewer: Viewer) -> list[Card]:
        own = self._report(viewer)
        return cards_of(own) if own else []

    def _report(self, viewer: Viewer) -> Report[Any] | None:
        before, whole, after, past = self.step
        action = view_action(after, whole, viewer)
        if action is None:
            return None
        staged = partial(
            stage_for,
            self.game.presenter,
            viewer=viewer,
            people=self.game.people,
            now=action.at,
            posts=self.quotes,
        )
        stage_before = stage_after = staged(after)
        # Most actions are rolls, which leave the table as it was.
        if before.world is not after.world or before.ledger.clock is not after.ledger.clock:
            stage_before = staged(before)
        numbers = set(corrected_by([action])) if past else set()
        seen = (view_action(after, each, viewer) for each in past if each.number in numbers)
        corrected = tuple(filter(None, seen))
        return Report(action, stage_before, stage_after, corrected, self.origin.pressed)
