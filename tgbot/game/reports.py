"""The cards that follow an action: its own, and edits to those that are open."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from domain.game.events import Action
from domain.game.fold import HistoryCorrected
from domain.game.requests import RequestAnswered, RollRequested
from domain.game.rolls import RollMade
from domain.game.sessions import SessionStarted
from domain.game.state import Request
from tgbot.game.cards import Button, Card
from tgbot.game.party import board
from tgbot.game.request_cards import completion_text, request_card
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.stage import AnyStage, Report
from tgbot.game.telling import action_card, gist, sentences
from tgbot.markup import struck

_ON_THE_REQUEST_CARD = (RollRequested, RequestAnswered, RollMade, SessionStarted)
_MOST_CORRECTED = 10


def cards_of(report: Report[Any]) -> list[Card]:
    action, stage = report.action, report.after
    completed = _completed_requests(report)
    own = stage.presenter.cards(report)
    if own is None:
        own = ordinary_cards(report)
    own = [card for card in own if card.text]
    own = _with_completions(own, completed, stage)
    if action.by is None:
        own = [replace(card, alarm=True) for card in own]
    if action.secret and stage.viewer.gm and own and any(e.revealed() for e in action.events):
        reveal = Button("Раскрыть всем", f"reveal {action_number(action.number)}")
        own[-1] = replace(own[-1], buttons=(*own[-1].buttons, (reveal,)))
    return own + list(_open_card_changes(report, {card.key for card in own}))


def board_refresh(report: Report[Any]) -> list[Card]:
    before, after = report.before, report.after
    if before.world == after.world and before.ledger.clock == after.ledger.clock:
        return []
    return [] if board(before) == board(after) else [replace(board(after), refresh=True)]


def popup_of(report: Report[Any]) -> str:
    stage = report.after
    return stage.presenter.popup(report) or sentences(report.action, stage) or "Готово"


def secret_stub(action: Action) -> Card:
    """All that the group sees of a secret that was typed in it."""
    peek = Button("Подсмотреть", f"peek {action_number(action.number)}")
    return Card("🤫 Тайна. Кнопка откроет её только тем, кому положено.", ((peek,),))


def ordinary_cards(report: Report[Any]) -> list[Card]:
    """What an action gets when its system has no cards of its own for it."""
    action, stage = report.action, report.after
    about_request = action.first(RollRequested) or action.first(RequestAnswered)
    on_its_card = all(isinstance(event, _ON_THE_REQUEST_CARD) for event in action.events)
    if about_request and on_its_card and not _completed_requests(report):
        return []
    card = action_card(action, stage)
    if correction := action.first(HistoryCorrected):
        return [replace(card, text=_with_corrected(card.text, correction, report))]
    if action.by is None:
        players = (
            stage.mention(who) for who in action.characters if not stage.game.character(who).npc
        )
        called = ", ".join([*players, stage.mention_gms()])
        return [replace(card, text=lines(card.text, f"🔔 {called}"))]
    return [card]


def _with_corrected(text: str, correction: HistoryCorrected, report: Report[Any]) -> str:
    """Say what was taken back or returned, and where that leaves those whom it concerned."""
    stage = report.after
    first, _, rest = text.partition("\n")
    retold = (
        struck(gist(each, stage)) if each.number in correction.undone else gist(each, stage)
        for each in report.corrected[:_MOST_CORRECTED]
    )
    changed = sorted({who for each in report.corrected if each.changes for who in each.characters})
    standing = (
        dotted(f"Теперь: {stage.title(who)}", stage.presenter.party_line(stage, who))
        for who in changed[:_MOST_CORRECTED]
        if who in stage.world.characters and stage.world.characters[who].alive
    )
    return lines(first, *retold, rest, *standing)


def _completed_requests(report: Report[Any]) -> list[Request]:
    requests: dict[int, Request] = {}
    for answer in report.action.all(RequestAnswered):
        if request := requests.get(
            answer.request, report.before.world.requests.get(answer.request)
        ):
            requests[request.id] = answer.answered(request)
    return [request for request in requests.values() if not request.awaited]


def _with_completions(own: list[Card], completed: list[Request], stage: AnyStage) -> list[Card]:
    for request in completed:
        news = completion_text(stage, request)
        if own and not own[-1].key and not own[-1].buttons:
            own[-1] = replace(own[-1], text=f"{own[-1].text}\n\n{news}")
        else:
            own.append(Card(news, scene=request.scene))
    return own + [request_card(stage, request) for request in completed]


def _open_cards(stage: AnyStage) -> dict[str, Card]:
    requests = (request_card(stage, request) for request in stage.world.requests.values())
    return {card.key: card for card in (*requests, *stage.presenter.open_cards(stage))}


def _open_card_changes(report: Report[Any], settled: set[str]) -> Iterator[Card]:
    if report.before.world == report.after.world:
        return
    before, after = _open_cards(report.before), _open_cards(report.after)
    action = report.action
    answered = {f"request.{answer.request}" for answer in action.all(RequestAnswered)}
    for key, card in after.items():
        if key in settled or card == before.get(key):
            continue
        if key not in before:
            # After an undo its old message may be far up the chat.
            yield replace(card, anew=action.first(HistoryCorrected) is not None)
        else:
            yield replace(card, refresh=key not in answered)
    for key, card in before.items():
        if key not in after and key not in settled:
            yield Card(lines(card.text, "Закрыто."), key=key, scene=card.scene, refresh=True)
