"""`/replay`: one card that shows an action and the table as it stood just after it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from domain.game.state import Character
from domain.game.value import without
from domain.game.visibility import view_action
from eventstore import history
from eventstore.history import Found
from eventstore.log import END, GameLog
from tgbot import markup
from tgbot.chronicle.history.finding import Finder
from tgbot.chronicle.history.pages import found_by_number, searching, selection_of
from tgbot.chronicle.history.retelling import heading_of, retold, with_posts
from tgbot.chronicle.history.selection import SESSION, Selection
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Notice, Result
from tgbot.game.deadline_text import deadline_line
from tgbot.game.due_text import due_lines
from tgbot.game.party import ON_A_BOARD, THINGS_AT_A_GLANCE, at_table, awaited, common_lines, glance
from tgbot.game.russian import action_number, dotted, lines, listed, signed
from tgbot.game.stage import AnyStage, stage_for
from tgbot.game.thing_text import things_line
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.vocabulary import Vocabulary

_ENDS = Vocabulary({"first": ("начало", "сначала"), "last": ("конец",)}, prefixes=False)
_JUMP, _LONG_JUMP = 10, 100
_WHOLE_GAME = Selection()


async def stage_after(log: GameLog[Any], stage: AnyStage, found: Found) -> AnyStage:
    game = (await log.head(found.last_seq)).game
    return stage_for(stage.presenter, game, stage.viewer, stage.people, found.action.at)


def table_lines(then: AnyStage, found: Found) -> list[str]:
    """Those whom the action concerns come first, in case the rest do not fit."""
    seen = view_action(then.game, found.action, then.viewer)
    concerned = seen.characters if seen and len(then.world.characters) > ON_A_BOARD else set()
    everyone = sorted(at_table(then), key=lambda each: each.id not in concerned)
    deadlines = sorted(then.world.deadlines.values(), key=lambda deadline: deadline.due)
    waiting = dict.fromkeys(then.name(owed.character) for owed in awaited(then))
    return [
        markup.bold("Стол в тот момент"),
        *common_lines(then),
        *([_with_things(then, each) for each in everyone] or ["Персонажей ещё нет."]),
        *(deadline_line(then, deadline) for deadline in deadlines),
        *[f"Ждали хода: {listed(waiting)}"] * bool(waiting),
        *due_lines(then, (owed.wait for owed in awaited(then))),
    ]


def _with_things(then: AnyStage, character: Character) -> str:
    things = markup.clip(things_line(then, character.id), THINGS_AT_A_GLANCE)
    return lines(glance(then, character), f"↳ {things}" * bool(things))


def frame_title(now: AnyStage, found: Found, part: Selection) -> str:
    number = found.action.number
    place = action_number(number) + f" из {now.ledger.public_actions}" * (number > 0)
    return lines(
        markup.bold(dotted("⏪ Повтор", part.title(now), place)),
        markup.italic(f"{heading_of(found, now)}, {now.local(found.action.at):%H:%M}"),
    )


@verb(
    "replay повтор",
    summary="Повтор по шагам",
    help="Действие и стол, каким он был сразу после него; кнопки листают вперёд и назад. Начать "
    "можно с номера, сессии или всего, что понимает /history. "
    "Повтор сцены или главы идёт только по ней. В игре ничего не меняется.",
    examples=("/replay 3", "/replay сессия 1", "/replay начало", "/replay"),
)
async def replay(call: AnyCall) -> Result:
    end = _ENDS.match(call.args)
    chosen = selection_of(call, "" if end else call.args)
    if chosen.number is not None:
        if chosen.line:
            return Notice("Начну с чего-то одного: назовите либо номер действия, либо что искать.")
        return await _frame(call, await found_by_number(call, chosen.number))
    after = 0 if chosen.line or end == ("first",) else None
    return await searching(chosen, partial(_first_frame, call, chosen, after))


async def _first_frame(call: AnyCall, chosen: Selection, after: int | None) -> Result:
    found = await Finder(call.lookup.log, call.stage, chosen).find(1, after=after, numbered=True)
    if not found:
        return Notice(f"В истории такого нет: {chosen.title(call.stage)}.")
    # Sessions follow one another, and a replay that began in one goes on into the next.
    part = replace(chosen.part, periods=without(chosen.periods, SESSION))
    return await _frame(call, found[0], part)


@button_verb("replaystep")
async def step(call: AnyCall) -> Result:
    """`SEQ STEPS [PART]`, counted in the actions that the viewer may see."""
    *numbers, filters = call.button_args(r"([0-9]{1,10}) (-?[0-9]{1,3}) ?(.*)")
    (seq, steps), part = map(int, numbers), selection_of(call, filters).part
    log, stage, seq = call.lookup.log, call.stage, min(seq, END)
    search = replace(part.search(stage.presenter, stage.viewer), numbered=True)
    if steps > 0:
        found = (await history.find(log, search, steps, after=seq))[-1:]
    else:
        found = (await history.find(log, search, -steps, before=seq))[:1]
    if found:
        return await _frame(call, found[0], part)
    where = f": {part.title(stage)}" * bool(part.line)
    first = f"Это самое начало{where or ' игры'}."
    return Notice(f"Это последнее действие{where}." if steps > 0 else first)


async def _frame(call: AnyCall, found: Found, part: Selection = _WHOLE_GAME) -> Ask:
    log = call.lookup.log
    then = await with_posts(log, await stage_after(log, call.stage, found), [found])
    head = f"{frame_title(call.stage, found, part)}\n\n{retold(found, then)}\n"
    table = table_lines(then, found)
    shown = table[: 2 * ON_A_BOARD]
    while shown and not markup.fits(lines(head, *shown, "…")):
        shown.pop()
    text = lines(head, *shown, "…" * (shown != table))
    return Ask(text, tuple(_controls(call.stage, found, part)), cancel=False)


def _controls(stage: AnyStage, found: Found, part: Selection) -> Iterator[tuple[Button, ...]]:
    """The steps keep their places from frame to frame, so that a thumb can stay where it is."""

    def by(steps: int, label: str = "") -> Button:
        return Button(label or signed(steps), f"replaystep {found.seq} {steps} {part.line}")

    yield by(-1, "◀ Назад"), by(1, "Вперёд ▶")
    first, last = (f"replaystep {end} {part.line}" for end in ("0 1", f"{END} -1"))
    yield Button("⏮", first), by(-_JUMP), by(_JUMP), Button("⏭", last)
    if stage.ledger.public_actions > _LONG_JUMP:
        yield by(-_LONG_JUMP), by(_LONG_JUMP)
    if part.line:
        yield (Button("Вся игра", f"replay {action_number(found.action.number)}"),)
        return
    yield tuple(
        Button(label.format(number), f"replay сессия {number}")
        for number, label in (
            (found.session - 1, "◀ Сессия {}"),
            (found.session + 1, "Сессия {} ▶"),
        )
        if 0 < number <= stage.ledger.session.number
    )
