"""Who is told of an action, and where."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from domain.game.events import GM, PUBLIC, Action, Viewer
from domain.game.fold import corrected_by
from domain.game.state import Game
from domain.game.visibility import view_action
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.outgoing import Outgoing
from tgbot.game.cards import Card
from tgbot.game.reports import board_refresh, cards_of, popup_of, secret_stub
from tgbot.game.stage import Report, stage_for


@dataclass(frozen=True)
class News:
    table: LoadedGame  # As the action left it.
    before: Game[Any]
    action: Action
    past: tuple[Action, ...]
    posts: Mapping[str, str]
    pressed: bool

    def announce(self, out: Outgoing) -> None:
        if self.action.secret:
            self._confide(out)
            return
        record = self.table.record
        if record.chat_id and (public := self._report(PUBLIC)):
            for card in cards_of(public) + (board_refresh(public) if record.has_board else []):
                out.card(card, record, record.chat_id, self.action.scene)
        if out.chat > 0:
            for card in self._cards_for(self.action.by):
                if not card.refresh:
                    out.card(replace(card, key=""), record)
        if any(self.table.head.game.character(who).hidden for who in self.action.characters):
            self._whisper(out)

    def popup(self) -> str:
        own = self._report(self._viewer(self.action.by))
        return popup_of(own) if own else "Готово"

    def _whisper(self, out: Outgoing) -> None:
        table, report = self.table, self._report(GM)
        if text := report and table.presenter.whisper(report):
            for gm in filter(None, map(table.people.get, table.head.game.ledger.gms)):
                if gm.user_id and gm.user_id != out.chat:
                    out.card(Card(text), table.record, gm.user_id)

    def _confide(self, out: Outgoing) -> None:
        table, action = self.table, self.action
        if out.chat < 0:
            out.card(secret_stub(action), table.record)
        for member in dict.fromkeys((action.by, action.confidant, *table.head.game.ledger.gms)):
            person = table.people.get(member or 0)
            if person and person.user_id:
                for card in self._cards_for(member):
                    out.card(card, table.record, person.user_id)

    def _viewer(self, member: int | None) -> Viewer:
        return Viewer(member, member in self.table.head.game.ledger.gms)

    def _cards_for(self, member: int | None) -> list[Card]:
        own = self._report(self._viewer(member))
        return cards_of(own) if own else []

    def _report(self, viewer: Viewer) -> Report[Any] | None:
        table, before, after = self.table, self.before, self.table.head.game
        action = view_action(after, self.action, viewer)
        if action is None:
            return None
        staged = partial(
            stage_for,
            table.presenter,
            viewer=viewer,
            people=table.people,
            now=action.at,
            posts=self.posts,
        )
        stage_before = stage_after = staged(after)
        # Most actions are rolls, which leave the table as it was.
        if before.world is not after.world or before.ledger.clock is not after.ledger.clock:
            stage_before = staged(before)
        numbers = set(corrected_by([action])) if self.past else set()
        seen = (view_action(after, each, viewer) for each in self.past if each.number in numbers)
        return Report(action, stage_before, stage_after, tuple(filter(None, seen)), self.pressed)
