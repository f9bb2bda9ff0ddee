"""Who is told of an action, and where. Each is told what their own view of it holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from domain.game.events import GM, PUBLIC, Action, Viewer
from domain.game.fold import corrected_by
from domain.game.visibility import view_action
from eventstore.people import Person
from tgbot.engine.deciding import Step
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.origin import Origin, Outgoing, Place
from tgbot.engine.viewing import Views
from tgbot.game.cards import Button, Card
from tgbot.game.counter_text import hidden_changes
from tgbot.game.pad import pad_refresh
from tgbot.game.reports import board_refresh, cards_for_owner, cards_of, popup_of, secret_stub
from tgbot.game.russian import lines
from tgbot.game.stage import Report
from tgbot.game.waiting_card import waiting_refresh
from tgbot.markup import italic, mention

_NOT_POSTED = Card(
    "⚠️ В группу это не попало: тема закрыта, или мне запретили там писать. "
    "В игре всё записано: /history"
)


def told_in_private(
    shown: list[Outgoing], copies: list[Outgoing], origin: Origin, viewer: Viewer
) -> list[Outgoing]:
    """What a line from a private chat showed the group, then the answer, which says so."""
    failure = (Outgoing(_NOT_POSTED, origin.place, viewer),)
    first = next((n for n, each in enumerate(shown) if not _is_refresh(each)), None)
    if first is None:
        return [*shown, *copies]
    shown = [each._replace(otherwise=failure * (n == first)) for n, each in enumerate(shown)]
    *others, last = copies or [Outgoing(Card(""), origin.place, viewer)]
    text = lines(last.content.text, italic("📣 Объявлено в группе"))
    return [*shown, *others, last._replace(content=replace(last.content, text=text))]


def _for_gms(report: Report[Any]) -> str:
    stage = report.after
    return lines(stage.presenter.whisper(report), *hidden_changes(report.action, stage))


def _is_refresh(message: Outgoing) -> bool:
    return isinstance(message.content, Card) and message.content.refresh


def _changes(cards: list[Card]) -> list[Card]:
    """Those that may have been posted before, as edits that post nothing."""
    return [
        replace(card, anew=False, sole=False, refresh=True, alarm=False)
        for card in cards
        if card.key and (card.sole or not card.anew)
    ]


@dataclass(frozen=True)
class Announcement:
    game: LoadedGame
    step: Step
    origin: Origin
    quotes: Mapping[str, str]
    username: str  # The bot's.

    def messages(self) -> Iterator[Outgoing]:
        yield from self._confided() if self.step.action.secret else self._announced()
        if self.step.past.actions:
            yield from self._to_owners_of_secrets()
            yield from self._edits_of_earlier_cards()

    def popup(self) -> str:
        own = self._views.report(self.game.viewer(self.step.action.by))
        return popup_of(own) if own else "Готово"

    @cached_property
    def _views(self) -> Views:
        return Views(self.game, self.step, self.quotes, self.origin.pressed)

    def _announced(self) -> Iterator[Outgoing]:
        action, record, here = self.step.action, self.game.record, self.origin.place
        shown: list[Outgoing] = []
        edits: list[Outgoing] = []
        if record.chat_id and (public := self._views.report(PUBLIC)):
            own = cards_of(public)
            boards = waiting_refresh(public) + (board_refresh(public) if record.has_board else [])
            boards += pad_refresh(public)
            group = Place(record.chat_id, action.scene)
            shown = [Outgoing(card, group, PUBLIC) for card in own + boards]
            edits = list(self._edits_of_copies(public, own))
        if here.private:
            viewer = self.game.viewer(action.by)
            cards = self._views.cards(viewer)
            copies = [
                Outgoing(self._copy(card), here, viewer) for card in cards if not card.refresh
            ]
            shown = told_in_private(shown, copies, self.origin, viewer)
            edits += (Outgoing(card, here, viewer) for card in cards if card.refresh)
        yield from shown + edits
        if any(self.step.after.character(who).hidden for who in action.characters):
            report = self._views.report(GM)
            if text := report and _for_gms(report):
                for gm in self._reachable(*self.step.after.ledger.gms):
                    yield from self._in_private(gm, [Card(text)] * (gm.user_id != here.chat))

    def _copy(self, card: Card) -> Card:
        """What was typed is answered below it, even where the group only sees a card change."""
        is_edit = card.key and not card.anew and not self.origin.pressed
        return replace(card, anew=True, sole=True) if is_edit else card

    def _edits_of_copies(self, public: Report[Any], cards: list[Card]) -> Iterator[Outgoing]:
        """For those who may have got a copy of a changed card by playing in their private chat."""
        if not public.action.number or not _changes(cards):
            return
        hides = any(each.hidden for each in self.step.after.world.characters.values())
        hides = hides or any(each.secret for each in self._views.hindsight.touched)
        for person in self._concerned(public.action, *public.corrected):
            chat, viewer = Place(person.user_id or 0), self.game.viewer(person.member)
            if chat != self.origin.place:
                theirs = self._views.cards(viewer) if hides and viewer.gm else cards
                yield from (Outgoing(card, chat, viewer) for card in _changes(theirs))

    def _edits_of_earlier_cards(self) -> Iterator[Outgoing]:
        if not (touched := self._views.hindsight.touched):
            return
        group = self.game.record.chat_id
        readers = [(Place(group), PUBLIC)] if group else []
        for person in self._concerned(*touched):
            readers.append((Place(person.user_id or 0), self.game.viewer(person.member)))
        for chat, viewer in readers:
            yield from (Outgoing(card, chat, viewer) for card in self._views.earlier_cards(viewer))

    def _confided(self) -> Iterator[Outgoing]:
        action, gms = self.step.action, self.step.after.ledger.gms
        if not self.origin.place.private:
            yield Outgoing(secret_stub(action), self.origin.place, PUBLIC)
        # Of a mere undo the owner is told apart, with no invitation.
        confidants = sorted(action.confidants) if action.undoable else ()
        for person in self._reachable(action.by, *confidants, *gms):
            yield from self._in_private(person, self._views.cards(self.game.viewer(person.member)))

    def _to_owners_of_secrets(self) -> Iterator[Outgoing]:
        """With no invitation in the group for one who cannot be reached: that would tell of it."""
        action, after, past = self.step.action, self.step.after, self.step.past.actions
        numbers = set(corrected_by([action]))
        secrets = [each for each in past if each.secret and each.number in numbers]
        for person in self._reachable(*(one for each in secrets for one in each.confidants)):
            chat, viewer = Place(person.user_id or 0), self.game.viewer(person.member)
            is_confided = action.undoable and person.member in action.confidants
            if is_confided or (viewer.gm and (action.secret or chat == self.origin.place)):
                continue  # They have had the whole card.
            stage = self._views.stage(viewer, after)
            theirs = (each for each in secrets if person.member in each.confidants)
            seen = [own for each in theirs if (own := view_action(after, each, viewer))]
            yield from (
                Outgoing(card, chat, viewer) for card in cards_for_owner(action, seen, stage)
            )

    def _concerned(self, *actions: Action) -> Iterator[Person]:
        """Those whose private chats may have these actions' cards."""
        game = self.step.after
        owners = (game.character(who).owner for each in actions for who in each.characters)
        named = (member for each in actions for member in (each.by, *each.confidants))
        return self._reachable(*game.ledger.gms, *named, *owners)

    def _reachable(self, *members: int | None) -> Iterator[Person]:
        for member in dict.fromkeys(members):
            person = self.game.people.get(member or 0)
            if not person or not person.user_id or person.barred:
                continue
            if not person.absent or person.user_id == self.origin.sender.user_id:
                yield person

    def _in_private(self, person: Person, cards: list[Card]) -> Iterator[Outgoing]:
        """A bot cannot write first, so someone who has never opened it is invited to."""
        chat, viewer = Place(person.user_id or 0), self.game.viewer(person.member)
        for card in cards[:1]:
            instead = tuple(self._invitation(person))
            yield Outgoing(card, chat, viewer, instead, self.step.action.number)
        yield from (Outgoing(card, chat, viewer) for card in cards[1:])

    def _invitation(self, person: Person) -> Iterator[Outgoing]:
        record, origin = self.game.record, self.origin
        if record.chat_id:
            who = mention(person.user_id or 0, person.name)
            text = f"✉️ {who}, у меня для вас сообщение, но первым написать я не могу."
            link = f"https://t.me/{self.username}?start={record.button_key}"
            # Once a game session, or the group could count the secrets.
            key = f"invitation.{person.member}.{self.step.after.ledger.session.number}"
            card = Card(text, ((Button("Открыть чат с ботом", "", url=link),),), key)
            yield Outgoing(card, Place(record.chat_id, origin.place.scene), PUBLIC)
        if origin.sender.user_id not in (0, person.user_id):
            text = (
                f"⚠️ Не доставлено: у участника {person.name} не открыт личный чат со мной. "
                "В группе есть кнопка, которая его откроет, и тогда сообщение дойдёт."
            )
            yield Outgoing(Card(text), Place(origin.sender.user_id), PUBLIC)
