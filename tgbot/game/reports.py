"""The cards that follow an action: its own, and edits to those that are open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from domain.game.absences import AbsenceLapsed
from domain.game.counters import CounterChanged
from domain.game.dues import DueSet
from domain.game.events import Action
from domain.game.fairness import DiceCommitted, DiceRevealed
from domain.game.fold import HistoryCorrected, replaced_by, undone_by
from domain.game.off_stage import CharacterBroughtOn
from domain.game.post_requests import PostsRequested
from domain.game.posts import NoteAdded, Whispered
from domain.game.requests import RequestAnswered, RollRequested
from domain.game.roll import AMOUNT
from domain.game.rolls import RollMade, rolls_of
from domain.game.sessions import SessionEnded, SessionStarted
from domain.game.state import Request
from domain.game.timers import TimeSkipped
from tgbot.game.cards import Button, Card
from tgbot.game.counter_text import FULL
from tgbot.game.deadline_text import deadline_line
from tgbot.game.due_cards import due_cards
from tgbot.game.due_text import dues_read_otherwise
from tgbot.game.party import ON_A_BOARD, board, glance
from tgbot.game.post_cards import closed_post_card, post_card
from tgbot.game.request_cards import completion_text, in_play, is_complete
from tgbot.game.request_pages import page_keys, request_cards
from tgbot.game.roll_text import first_faces, verdict_text
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.scene_text import what_everyone_means
from tgbot.game.stage import AnyStage, Report
from tgbot.game.telling import action_card, numbered, sentences, tell
from tgbot.markup import bold, brief, fits, struck

_ON_THE_REQUEST_CARD = (RollRequested, RequestAnswered, RollMade, SessionStarted, DueSet)
_MOST_CORRECTED = 10
_GIST_LENGTH = 120
MOST_MARKED = 20  # Each is an edit, and a group takes 20 a minute.
_STRUCK_LENGTH = 1000


def cards_of(report: Report[Any], *, again: bool = False) -> list[Card]:
    """Drawn `again`, they do not repeat the news that a request is complete."""
    action, stage = report.action, report.after
    completed = [] if again else _completed_requests(report)
    own = None if action.first(CharacterBroughtOn) else stage.presenter.cards(report)
    if own is None:
        own = ordinary_cards(report)
    own = [card for card in own if card.text]
    own = _with_completions(own, completed, report)
    if action.by is None:
        own = [replace(card, alarm=True) for card in own]
    if action.secret and own and (reveal := _reveal_button(action, stage)):
        own[-1] = replace(own[-1], buttons=(*own[-1].buttons, (reveal,)))
    own = [*_keyed_by_action(own, action), *_undone_cards(report)]
    return own + list(_open_card_changes(report, {card.key for card in own}))


def undone_card(action: Action, report: Report[Any], key: str) -> Card:
    """What the card with this key turns into once its action no longer stands."""
    text = numbered(sentences(action, report.after), action.number)
    replaced = action.number == replaced_by(report.action)
    mark = "✏️ Исправлено, итог ниже" if replaced else "↩️ Отменено"
    return Card(lines(struck(brief(text, _STRUCK_LENGTH)), mark), key=key, refresh=True)


def undone_in(report: Report[Any]) -> list[Action]:
    """The actions that this one takes back, as far as their cards are to be marked."""
    numbers = undone_by([report.action])
    return [each for each in report.corrected[-MOST_MARKED:] if each.number in numbers]


def cards_for_owner(whole: Action, secrets: Sequence[Action], stage: AnyStage) -> list[Card]:
    """What the owner of these secrets learns of the action that undid or restored them."""
    own, gone = [each.number for each in secrets], undone_by([whole])
    is_known = not whole.secret or stage.viewer.knows_secrets_of(whole.confidant)
    correction = HistoryCorrected(
        undone=tuple(number for number in own if number in gone),
        restored=tuple(number for number in own if number not in gone),
        reason="".join(each.reason for each in whole.all(HistoryCorrected)) * is_known,
    )
    report = Report(replace(whole, number=0, events=(correction,)), stage, stage, tuple(secrets))
    return [*(Card(card.text) for card in ordinary_cards(report)), *_undone_cards(report)]


def action_key(action: Action) -> str:
    return f"action.{action.number}"


def _keyed_by_action(own: list[Card], action: Action) -> list[Card]:
    """So that a correction can find the card. One too long for a message is split, with no key."""
    first = next((card for card in own if not card.key), None)
    is_final = not action.undoable and not action.first(HistoryCorrected)
    if first is None or is_final or not fits(first.text):
        return own
    keyed = replace(first, key=action_key(action), anew=True)
    return [keyed if card is first else card for card in own]


def _undone_cards(report: Report[Any]) -> Iterator[Card]:
    for action in undone_in(report):
        yield undone_card(action, report, action_key(action))
        if action.first(RollRequested) or action.first(PostsRequested):
            yield undone_card(action, report, f"request.{action.number}")
        for asked in action.all(RollRequested):
            yield from (undone_card(action, report, key) for key in page_keys(asked.request)[1:])


def _reveal_button(action: Action, stage: AnyStage) -> Button | None:
    number = action_number(action.number)
    if action.first(NoteAdded) and action.by == stage.viewer.member:
        return Button("Показать всем", f"shownote {number}")
    if action.first(Whispered):  # The button would lie right under «Ответить».
        return None
    if stage.viewer.gm and any(event.revealed() for event in action.events):
        return Button("Раскрыть всем", f"reveal {number}")
    return None


def board_refresh(report: Report[Any]) -> list[Card]:
    before, after = report.before, report.after
    is_same = before.world == after.world and before.ledger.clock == after.ledger.clock
    if is_same and not dues_read_otherwise(report):
        return []
    # Both are drawn at one moment, by which a lapsed absence is already left out.
    card = board(after)
    is_same = card == board(before) and not report.action.first(AbsenceLapsed)
    return [] if is_same else [replace(card, refresh=True, pace="board")]


def popup_of(report: Report[Any]) -> str:
    action, stage = report.action, report.after
    if own := stage.presenter.popup(report):
        return own
    text = sentences(action, stage) or "Готово"
    # What cannot be undone is housekeeping, which its first line sums up.
    return text if action.undoable else text.partition("\n")[0]


def gist(action: Action, stage: AnyStage) -> str:
    """The action on one unstyled line, for a list: its heading, and how its one roll fell."""
    heading, *rest = sentences(action, stage).split("\n")
    line = f"{action_number(action.number)} {brief(heading, _GIST_LENGTH)}"
    rolls = [each for each in rolls_of(action) if each.character] or rolls_of(action)
    if len(rolls) != 1 or not rest:
        return line + " …" * bool(rest)
    (roll,) = rolls
    return f"{line} — {dotted(first_faces(roll), verdict_text(roll))}"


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
    if action.first(AbsenceLapsed):
        return []
    if (cards := due_cards(report)) is not None:
        return cards
    if action.first(SessionEnded):
        return _with_dice_apart(action, stage)
    card = action_card(action, stage)
    if correction := action.first(HistoryCorrected):
        return [replace(card, text=_with_corrected(card.text, correction, report))]
    if (made := action.first(RollMade)) and not made.roll.whose and made.roll.purpose != AMOUNT:
        # Free dice have no character to say whose they are.
        return [replace(card, text=dotted(bold(stage.member_name(action.by)), card.text))]
    if hint := what_everyone_means(action):
        return [replace(card, text=lines(card.text, hint))]
    if skip := action.first(TimeSkipped):
        return [replace(card, text=lines(card.text, *_time_left(skip, stage)))]
    if any(event.fills for event in action.all(CounterChanged)):
        return [replace(card, text=card.text.replace(FULL, f"{FULL}: {stage.mention_gms()}", 1))]
    if action.by is None:
        players = (
            stage.mention(who) for who in action.characters if not stage.game.character(who).npc
        )
        called = ", ".join([*players, stage.mention_gms()])
        return [replace(card, text=lines(card.text, f"🔔 {called}"))]
    return [card]


def _with_dice_apart(action: Action, stage: AnyStage) -> list[Card]:
    """The recap matters more to the table than the proof of its dice, and so comes first."""
    dice = tuple(each for each in action.events if isinstance(each, DiceRevealed | DiceCommitted))
    rest = tuple(each for each in action.events if each not in dice)
    proof = action_card(replace(action, number=0, events=dice), stage)
    return [action_card(replace(action, events=rest), stage), replace(proof, postscript=True)]


def _time_left(skip: TimeSkipped, stage: AnyStage) -> list[str]:
    running = stage.world.deadlines
    moved = [running[key] for key in skip.deadlines if key in running][:ON_A_BOARD]
    return [deadline_line(stage, each) for each in moved] if running else ["Идущих сроков нет."]


def _with_corrected(text: str, correction: HistoryCorrected, report: Report[Any]) -> str:
    """Say what was taken back or returned, and where that leaves those whom it concerned."""
    before, stage = report.before, report.after
    # The lines below give the numbers, which would run into the card's own.
    if numbers := tell(correction, stage).partition("\n")[0]:
        title = "↩️ Отменено" if correction.undone else "↪️ Возвращено"
        title += " мастером" * (report.action.by in stage.ledger.gms)
        text = text.replace(numbers, title, 1)
    first, _, rest = text.partition("\n")
    more = len(report.corrected) - _MOST_CORRECTED
    retold = (
        struck(gist(each, stage)) if each.number in correction.undone else gist(each, stage)
        for each in report.corrected[:_MOST_CORRECTED]
    )
    concerned = sorted({who for each in report.corrected for who in each.characters})
    standing = [
        f"Теперь: {glance(stage, now)}"
        for who in concerned
        if (was := before.world.characters.get(who)) and (now := stage.world.characters.get(who))
        if glance(before, was) != glance(stage, now)
    ]
    return lines(first, *retold, f"…и ещё {more}" * (more > 0), rest, *standing[:_MOST_CORRECTED])


def _completed_requests(report: Report[Any]) -> list[Request]:
    before, after = report.before, report.after
    if before.world == after.world or report.corrected:
        return []
    earlier = before.world.requests | before.world.answered
    return [
        request
        for id, request in after.world.answered.items()
        if id in earlier and not is_complete(before, earlier[id]) and is_complete(after, request)
    ]


def _with_completions(own: list[Card], completed: list[Request], report: Report[Any]) -> list[Card]:
    """The news rides on a message that is being posted anyway, if there is one."""
    for request in completed:
        posted = (n for n, card in enumerate(own) if card.anew or not (card.key or card.buttons))
        last = max(posted, default=None)
        news = completion_text(report.after, request, 0 if last is None else report.action.number)
        if last is None or not fits(f"{own[last].text}\n\n{news}"):
            own.append(Card(news, scene=request.scene))
        else:
            own[last] = replace(own[last], text=f"{own[last].text}\n\n{news}")
    return own


def _answered_cards(report: Report[Any]) -> Iterator[Card]:
    """Those of the requests whose last roll has just come in, or has changed since."""
    before, after = report.before, report.after
    for id, request in after.world.answered.items():
        was = before.world.answered.get(id)
        if request != was or in_play(before, request) != in_play(after, request):
            shown = list(request_cards(before, was)) if was else []
            for card in request_cards(after, request):
                if card not in shown:
                    yield replace(card, refresh=was is not None)


def _open_cards(stage: AnyStage) -> dict[str, Card]:
    asked = stage.world.requests.values()
    requests = (card for request in asked for card in request_cards(stage, request))
    posts = (post_card(stage, request) for request in stage.world.post_requests.values())
    return {card.key: card for card in (*requests, *posts, *stage.presenter.open_cards(stage))}


def _open_card_changes(report: Report[Any], settled: set[str]) -> Iterator[Card]:
    if report.before.world == report.after.world and not dues_read_otherwise(report):
        return
    before, after = _open_cards(report.before), _open_cards(report.after)
    action = report.action
    for card in _answered_cards(report):
        settled = settled | {card.key}
        if card != before.get(card.key):
            yield card
    requests = report.after.world.requests
    asked = (requests.get(answer.request) for answer in action.all(RequestAnswered))
    answered = {key for request in asked if request for key in page_keys(request)}
    for key, card in after.items():
        if key in settled or card == before.get(key):
            continue
        if key not in before:
            # After an undo its old message may be far up the chat.
            reopened = action.first(HistoryCorrected) is not None
            yield replace(card, anew=reopened, sole=reopened)
        else:
            yield replace(card, refresh=key not in answered)
    posts = map(closed_post_card, report.before.world.post_requests.values())
    endings = {card.key: card for card in posts}
    for key, card in before.items():
        if key not in after and key not in settled:
            closed = Card(lines(card.text, "Закрыто."), key=key, scene=card.scene, refresh=True)
            yield endings.get(key, closed)
