"""`/catchup`: what someone has missed since they last acted, and what is now up to them."""

from collections.abc import Sequence
from dataclasses import replace

from domain.game.absences import AbsenceDeclared, AbsenceEnded
from domain.game.system import Owed
from eventstore import history
from eventstore.history import Found, Move, Search
from tgbot import markup
from tgbot.chronicle.history.pages import ON_A_PAGE, is_readable, page_text
from tgbot.chronicle.history.retelling import with_posts
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Card, Performance, Result
from tgbot.game.newcomers import JOIN
from tgbot.game.party import awaited, owed_text
from tgbot.game.russian import action_number, lines
from tgbot.game.sheet_changes import sheet_changes
from tgbot.game.stage import AnyStage, stage_for
from tgbot.game.telling import named_keyboard
from tgbot.game.verbs import verb
from tgbot.game.waiting_card import buttons_for

# Someone who says that they are back has not caught up by that.
_NOT_MOVES = (AbsenceDeclared.__name__, AbsenceEnded.__name__)


@verb(
    "catchup пропустил пропустила пропущенное",
    summary="Что я пропустил",
    help="Что было после вашего последнего хода, что изменилось в листе и чего от вас ждут. "
    "В личном чате видны и ваши тайны.",
    examples=("/catchup",),
)
async def catch_up(call: AnyCall) -> Result:
    call.words().finish()
    log, stage = call.lookup.log, call.stage
    # In the group, even the moment of one's own secret action is a secret.
    last = await history.last_move(log, call.member, _NOT_MOVES, secret_too=call.private)
    story, turn = await _story(call, last)
    changes = ""
    if last:
        game = (await log.head(last.last_seq)).game
        then = stage_for(stage.presenter.book, game, stage.viewer, stage.people, stage.now)
        changes = _changes(call.member, then, stage)
    duties = _duties(call)
    theirs = replace(duties, text=_paragraphs(changes, duties.text))
    whole = _paragraphs(story, theirs.text)
    if turn is None and markup.fits(whole):
        return replace(theirs, text=markup.unmentioned(whole))
    # A menu works once, and what is owed must keep its buttons while the pages are turned.
    pages = Ask(story, ((turn,),) if turn else (), cancel=False)
    return Performance(None, (replace(theirs, text=markup.unmentioned(theirs.text)),), menu=pages)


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
        return text, None
    label, side = ("Позже ▶", "after") if last else ("◀ Раньше", "before")
    return text, Button(label, f"historypage {side} {nearest[-1].seq}")


def _heading(stage: AnyStage, last: Move | None, found: Sequence[Found]) -> str:
    if last is None:
        return "📬 Последнее, что было в игре"
    number = f"{action_number(last.number)}, " * bool(last.number)
    move = f"вашего хода ({number}{stage.local(last.at):%d.%m в %H:%M})"
    return f"📬 Что было после {move}" if found else f"📬 После {move} ничего не произошло"


def _changes(member: int, then: AnyStage, now: AnyStage) -> str:
    owned = (c.id for at in (now, then) for c in at.world.characters.values() if c.owner == member)
    parts = []
    for who in dict.fromkeys(owned):
        if changes := sheet_changes(then, now, who):
            parts.append(lines(markup.bold(f"{now.name(who)}: что изменилось"), *changes))
    return _paragraphs(*parts)


def _duties(call: AnyCall) -> Card:
    stage, everything = call.stage, awaited(call.stage)
    owed = [each for each in everything if _is_theirs(call, each)][:MOST_NAMES]
    items = [f"{stage.name(each.character)} — {owed_text(stage, each)}" for each in owed]
    buttons = list(buttons_for(stage, owed))
    text = lines(markup.bold("За вами"), *items) if items else "От вас сейчас ничего не ждут."
    if not call.is_gm and not call.own and not stage.ledger.ended:
        text, buttons = "Персонажа у вас нет. Чтобы завести его, достаточно имени.", [JOIN]
    return Card(text, named_keyboard(buttons, stage))


def _is_theirs(call: AnyCall, owed: Owed) -> bool:
    """A GM answers for those who have no player."""
    owner = call.stage.game.character(owed.character).owner
    return owner == call.member or (owner is None and call.is_gm)
