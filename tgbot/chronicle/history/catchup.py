"""`/catchup`: what someone has missed since they last acted, and what is now up to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from domain.game.absences import AbsenceDeclared, AbsenceEnded
from domain.game.debts import open_waits
from domain.game.system import Owed
from eventstore import history
from eventstore.history import Found, Move, Search
from tgbot import markup
from tgbot.chronicle.history.pages import ON_A_PAGE, is_readable, page_text
from tgbot.chronicle.history.retelling import with_posts
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Card, Performance, Result, keyboard
from tgbot.game.deadline_text import deadline_line
from tgbot.game.due_cards import ruling_buttons
from tgbot.game.due_text import wait_title
from tgbot.game.newcomers import JOIN
from tgbot.game.party import awaited, owed_text
from tgbot.game.russian import action_number, lines, listed
from tgbot.game.sheet_changes import sheet_changes
from tgbot.game.stage import AnyStage, stage_for
from tgbot.game.telling import named_keyboard
from tgbot.game.verbs import verb
from tgbot.game.waiting_card import buttons_for

# Someone who says that they are back has not caught up by that.
_NOT_MOVES = (AbsenceDeclared.__name__, AbsenceEnded.__name__)
_MOST_DECISIONS = 10


@verb(
    "catchup пропустил пропустила пропущенное",
    summary="Что я пропустил",
    help="Что было после вашего последнего хода, что изменилось в листе и чего от вас ждут. "
    "В личном чате видны и ваши тайны.",
    examples=("/catchup",),
)
async def catch_up(call: AnyCall) -> Result:
    call.words().finish()
    # In the group, even the moment of one's own secret action is a secret.
    last = await history.last_move(
        call.lookup.log, call.member, _NOT_MOVES, secret_too=call.private
    )
    story, turn = await _story(call, last)
    changes, duties = await _changes(call, last) if last else "", _duties(call)
    theirs = replace(duties, text=markup.unmentioned(_paragraphs(changes, duties.text)))
    if turn is None and markup.fits(whole := _paragraphs(story, theirs.text)):
        return replace(theirs, text=whole)
    # A menu works once, and what is owed must keep its buttons while the pages are turned.
    return Performance(None, (theirs,), menu=Ask(story, ((turn,),) if turn else (), cancel=False))


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


async def _story(call: AnyCall, last: Move | None) -> tuple[str, Button | None]:
    """The first page, and the button to the rest. One who has not acted gets the latest."""
    log, after = call.lookup.log, last.last_seq if last else None
    found = await history.find(log, Search(call.audience), ON_A_PAGE + 1, after=after)
    stage = await with_posts(log, call.stage, found)
    heading = _heading(stage, last, found)
    step = 1 if last else -1
    nearest = found[::step][:ON_A_PAGE]
    while len(nearest) > 1 and not is_readable(page_text(heading, nearest[::step], stage)):
        nearest.pop()
    text = page_text(heading, nearest[::step], stage)
    if len(nearest) == len(found):
        return lines(text, "Что было раньше: /history" * (not found)), None
    label, side = ("Позже ▶", "after") if last else ("◀ Раньше", "before")
    return text, Button(label, f"historypage {side} {nearest[-1].seq}")


def _heading(stage: AnyStage, last: Move | None, found: Sequence[Found]) -> str:
    if last is None:
        return "📬 Последнее, что было в игре"
    number = f"{action_number(last.number)}, " * bool(last.number)
    move = f"вашего хода ({number}{stage.local(last.at):%d.%m в %H:%M})"
    return f"📬 Что было после {move}" if found else f"📬 После {move} ничего не произошло"


async def _changes(call: AnyCall, last: Move) -> str:
    """Since the sheets were as the person last saw them, so that an undo is a change too."""
    now, member, game = call.stage, call.member, (await call.lookup.log.head(last.last_seq)).game
    then = stage_for(now.presenter.book, game, now.viewer, now.people, now.now)
    owned = (c.id for at in (now, then) for c in at.world.characters.values() if c.owner == member)
    parts = []
    for who in dict.fromkeys(owned):
        if changes := sheet_changes(then, now, who):
            parts.append(lines(markup.bold(f"{now.name(who)}: что изменилось"), *changes))
    return _paragraphs(*parts)


def _duties(call: AnyCall) -> Card:
    stage = call.stage
    owed = [each for each in awaited(stage) if _is_theirs(call, each)][:MOST_NAMES]
    items = [f"{stage.name(each.character)} — {owed_text(stage, each)}" for each in owed]
    rows = named_keyboard(
        (each for each in buttons_for(stage, owed) if _may_tap(call, each)), stage
    )
    for decision in _decisions(stage) if call.is_gm else ():
        items.append(decision.text)
        rows += decision.buttons
    if items:
        return Card(lines(markup.bold("За вами"), *items), rows)
    if call.is_gm or call.own or stage.ledger.ended:
        return Card("От вас сейчас ничего не ждут.")
    return Card("Персонажа у вас нет. Чтобы завести его, достаточно имени.", ((JOIN,),))


def _may_tap(call: AnyCall, button: Button) -> bool:
    run = call.lookup.catalogue.find(button.line.partition(" ")[0], call.presenter)
    return call.is_gm or not (run and run.gm)


def _decisions(stage: AnyStage) -> Iterator[Card]:
    """A line for each thing that has run out and waits for a GM, with its buttons."""
    waits = open_waits(stage.presenter.system, stage.world)
    overdue = [due for due in stage.world.dues.values() if due.reported and due.wait in waits]
    for due in overdue[:_MOST_DECISIONS]:
        names = listed(stage.name(each.character) for each in waits[due.wait])
        buttons = keyboard(ruling_buttons(due.wait, len(overdue) > 1))
        yield Card(f"⏰ Дедлайн прошёл: {wait_title(due.wait)}. Нет ответа: {names}", buttons)
    if hanging := [each for each in stage.world.deadlines.values() if each.awaits_gm]:
        told = (deadline_line(stage, each) for each in hanging[:_MOST_DECISIONS])
        yield Card(lines(*told), ((Button("Сроки", "timers"),),))


def _is_theirs(call: AnyCall, owed: Owed) -> bool:
    """A GM answers for those who have no player."""
    owner = call.stage.game.character(owed.character).owner
    return owner == call.member or (owner is None and call.is_gm)
