"""`/history`: pages of sentences, and the buttons that turn and filter them."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from domain.game.refusals import NoSuchAction
from domain.game.value import without
from eventstore import history
from eventstore.history import Found
from tgbot import markup
from tgbot.chronicle.history.finding import Finder
from tgbot.chronicle.history.retelling import paragraph, with_posts
from tgbot.chronicle.history.selection import (
    WORD,
    Selection,
    kinds_of,
    latest,
    periods_of,
    read_selection,
)
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Job, Keyboard, Prompt, Result, keyboard, shortened
from tgbot.game.party import seated
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.verbs import button_verb, verb

ON_A_PAGE = 10
_PAGE_LENGTH = 1800  # About two screens of a phone. A longer action gets a page to itself.
_TITLE_LENGTH = 200


def selection_of(call: AnyCall, text: str) -> Selection:
    return read_selection(text, call.stage, call.cast(guesses=False), call.member)


async def found_by_number(call: AnyCall, number: int) -> Found:
    """Somebody else's secret is refused exactly as a number that was never used."""
    found = await history.by_number(call.lookup.log, call.stage.viewer, number)
    if found is None:
        raise NoSuchAction(number)
    return found


@verb(
    "history история журнал",
    summary="История игры",
    help="Всё, что было, по страницам. Можно назвать персонажа или «я», сессию, сцену, "
    "вид событий (раны, броски, заметки), номер действия или любое слово из записи, "
    "по одному или вместе. Слово в кавычках ищется как слово, даже если так зовут персонажа. "
    "Свои тайны видны в личном чате.",
    examples=("/history Лом", "/history", "/history сессия 1 броски", "/history верёвка"),
    literal=True,
    everyday=True,
)
async def show_history(call: AnyCall) -> Result:
    chosen = selection_of(call, call.args)
    if chosen.number is not None:
        return await _page(call, chosen, after=(await found_by_number(call, chosen.number)).seq - 1)
    if not chosen.characters and not call.pressed and call.replied_character:
        chosen = replace(chosen, characters=(call.replied_character.id,))
    # A session, a chapter or a scene is a story, and is read from its beginning.
    return await _page(call, chosen, after=0 if chosen.part.line else None)


@button_verb("historypage")
async def turn_page(call: AnyCall) -> Result:
    """`before SEQ FILTERS` or `after SEQ FILTERS`. Seqs stay in the stored menu, unseen."""
    side, seq, filters = call.button_args(r"(before|after) ([0-9]{1,9})(?: (.*))?")
    chosen = selection_of(call, filters)
    if side == "after":
        return await _page(call, chosen, after=int(seq))
    return await _page(call, chosen, before=int(seq) or None)


@button_verb("historyby")
def add_filter(call: AnyCall) -> Result:
    what, _, filters = call.args.partition(" ")
    stage, chosen = call.stage, selection_of(call, filters)
    if what == "word":
        return Prompt("Какое слово искать?", f"history {replace(chosen, words=()).line} {WORD}")
    if what == "scene":
        question = "Какую сцену показать?"
        scenes = list(reversed(stage.world.scenes.values()))[:MOST_NAMES]
        options = [(shortened(each.name), replace(chosen, scene=each)) for each in scenes]
    elif what == "kind":
        question = "Какие события показать?"
        options = [
            (stage.glossary.reword(kind), replace(chosen, kinds=(kind,)))
            for kind in kinds_of(stage.presenter)
        ]
    else:
        question = "Чью историю показать?"
        options = [
            (shortened(each.name), replace(chosen, characters=(each.id,)))
            for each in seated(stage)[:MOST_NAMES]
        ]
    buttons = keyboard(Button(label, f"history {each.line}") for label, each in options)
    return Ask(question, (*buttons, (Button("Назад", f"history {filters}"),)), cancel=False)


async def searching(chosen: Selection, work: Callable[[], Awaitable[Result]]) -> Result:
    """The first search for a word in a long game takes a while."""
    return Job(lambda _: work()) if chosen.words else await work()


async def _page(
    call: AnyCall, chosen: Selection, *, before: int | None = None, after: int | None = None
) -> Result:
    return await searching(chosen, partial(_read_page, call, chosen, before, after))


async def _read_page(
    call: AnyCall, chosen: Selection, before: int | None, after: int | None
) -> Ask:
    """The actions just after a seq, or just before one, or else the latest."""
    log, forward = call.lookup.log, after is not None
    find = Finder(log, call.stage, chosen).find
    found = await find(ON_A_PAGE + 1, before=before, after=after)
    stage = await with_posts(log, call.stage, found)
    title = markup.clip(dotted("📜 История", chosen.title(stage)), _TITLE_LENGTH)
    if not found:
        return Ask(lines(markup.bold(title), _nothing(chosen)), _filters(stage, chosen), False)

    shown = found[:ON_A_PAGE] if forward else found[-ON_A_PAGE:]
    while len(shown) > 1 and not is_readable(page_text(title, shown, stage)):
        shown = shown[:-1] if forward else shown[1:]
    more = len(shown) < len(found)
    if forward:
        older = bool(after and await find(1, before=shown[0].seq))
        newer = more
    else:
        older, newer = more, before is not None
    turns = _turns(chosen, shown, older=older, newer=newer)
    return Ask(page_text(title, shown, stage), (*turns, *_filters(stage, chosen)), cancel=False)


def page_text(title: str, shown: Sequence[Found], stage: AnyStage) -> str:
    pairs = zip(shown, (None, *shown), strict=False)
    return "\n\n".join((markup.bold(title), *(paragraph(*pair, stage) for pair in pairs)))


def is_readable(text: str) -> bool:
    return markup.length(text) <= _PAGE_LENGTH and markup.fits(text)


def _nothing(chosen: Selection) -> str:
    where = "Слова я ищу в тексте действий, заметок и постов." * bool(chosen.words)
    return lines("Ничего не нашлось.", where)


def _turns(chosen: Selection, shown: Sequence[Found], *, older: bool, newer: bool) -> Keyboard:
    def to(label: str, side: str, seq: int) -> Button:
        return Button(label, f"historypage {side} {seq} {chosen.line}")

    back = (to("◀ Раньше", "before", shown[0].seq), to("⏮ В начало", "after", 0))
    on = (to("Позже ▶", "after", shown[-1].seq), to("В конец ⏭", "before", 0))
    return tuple(zip(*[back] * older, *[on] * newer, strict=True))


def _filters(stage: AnyStage, chosen: Selection) -> Keyboard:
    return keyboard(_filter_buttons(stage, chosen))


def _filter_buttons(stage: AnyStage, chosen: Selection) -> Iterator[Button]:
    if stage.world.characters:
        yield Button("Персонаж", f"historyby who {chosen.line}")
    yield Button("События", f"historyby kind {chosen.line}")
    yield Button("Слово", f"historyby word {chosen.line}")
    for period in periods_of(stage.presenter):
        if latest(stage, period) > 1:
            others = replace(chosen, periods=without(chosen.periods, period))
            yield Button(period.names[0], f"history {period.names[0]} {others.line}")
    if stage.world.scenes:
        yield Button("Сцена", f"historyby scene {replace(chosen, scene=None).line}")
    if chosen.part.line:
        yield Button("Выгрузить", f"export {chosen.part.line}")
    if chosen.line:
        yield Button("Вся история", "history")
