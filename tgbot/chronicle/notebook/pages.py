"""`/notes`: the notebook's pages, its search, and one entry with what can be done to it."""

import re
from collections import Counter
from collections.abc import Iterator

from domain.game.notebook import note_of
from domain.game.posts import NoteAdded
from domain.game.refusals import NoSuchAction
from tgbot import markup
from tgbot.chronicle.history.pages import found_by_number
from tgbot.chronicle.history.retelling import heading_of, with_posts
from tgbot.chronicle.notebook.entries import Entry, entry_of, latest_entries, revealed_numbers
from tgbot.chronicle.notebook.query import DELETED, LONGEST_QUERY, Query, read_query, tags_in
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Instead, Job, Prompt, Result, keyboard, shortened
from tgbot.game.commands.note_changes import may_change, take_back_button
from tgbot.game.party import seated
from tgbot.game.remarks import remark_on
from tgbot.game.russian import action_number, dotted, first_few, lines
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.errors import Invalid
from tgbot.parsing.text import fold_in_place
from tgbot.parsing.vocabulary import Vocabulary

ON_A_PAGE = 8
_GIST_LENGTH = 160
_MOST_TAGS = 12
_ENTRIES_FOR_TAGS = 500
_MOST_HIDDEN_NAMED = 10

_DEEDS = Vocabulary(
    {
        "noterewrite": ("переписать", "изменить", "исправить", "править", "заменить"),
        "notedelete": ("удалить", "убрать", "стереть"),
        "noteback": ("вернуть", "восстановить"),
        "notereveal": ("раскрыть", "показать"),
    },
    prefixes=False,
    typos=False,
)
_ONE_ENTRY = re.compile(
    r"(?:(?P<before>[а-я]+) +)?(?:(?P<secret>[сc])|№ *)(?P<number>[0-9]{1,9})(?!\w)[:,.]?\s*+"
)
_NEXT_WORD = re.compile(r"([а-я]+):?(?:\s+|$)")


@verb(
    "notes блокнот заметки",
    summary="Блокнот: заметки и тайны",
    help="Ваши заметки, а в личном чате — и все тайны, которые вам известны; мастеру известны все. "
    "Ищет по слову, персонажу или #тегу из текста. Нажмите на номер записи, чтобы её переписать, "
    "удалить или раскрыть, или наберите: «С1 переписать новый текст», «С1 удалить», «С1 раскрыть». "
    "Прежний текст и удалённую запись можно вернуть; в истории удалённая остаётся зачёркнутой.",
    examples=("/notes #долг", "/notes Лом", "/notes удалённые", "/notes"),
    literal=True,
    takes_text=True,
)
async def notes(call: AnyCall) -> Result:
    if about_one := await _about_one(call):
        return about_one
    if len(call.args) > LONGEST_QUERY:
        text = f"Для поиска это слишком длинно: можно до {LONGEST_QUERY} знаков."
        return Ask(text, ((_write_down(call),),))
    return _page(call, call.args, 0)


def _write_down(call: AnyCall) -> Button:
    return Button("Записать это заметкой", f"note {call.args}")


async def _about_one(call: AnyCall) -> Result | None:
    """«С3», «С3 удалить», «переписать №12 новый текст»."""
    folded = fold_in_place(call.args)
    if not (said := _ONE_ENTRY.match(folded)):
        return None
    number, word, end = int(said["number"]), said["before"], said.end()
    number = -number if said["secret"] else number
    if not word and end == len(folded):
        return await _opened(call, number, "0")
    if not word and (after := _NEXT_WORD.match(folded, end)):
        word, end = after[1], after.end()
    deed, text = _DEEDS.match(word or ""), call.args[end:]
    if not deed and said["before"]:
        return None
    if not deed or (text and deed[0] != "noterewrite"):
        raise Invalid(
            "После номера записи пишут «переписать» и новый текст либо одно слово: "
            "«удалить», «вернуть» или «раскрыть»."
        )
    if deed[0] == "notereveal":
        return Instead(_reveal_line(call, number))
    if deed[0] == "noteback":
        if change := Entry(await found_by_number(call, number), "").last_change:
            return Instead(take_back_button(change).line)
        raise Invalid("Эту запись не меняли, возвращать нечего.")
    return Instead(f"{deed[0]} {number} {text}")


def _reveal_line(call: AnyCall, number: int) -> str:
    return f"{'reveal' if call.is_gm else 'shownote'} {action_number(number)}"


@button_verb("notespage")
def turn_page(call: AnyCall) -> Result:
    page, filters = call.button_args(r"([0-9]{1,4})(?: (.*))?")
    return _page(call, filters, int(page))


def _page(call: AnyCall, filters: str, page: int) -> Job:
    query = read_query(filters, call.cast(guesses=False))
    return Job(lambda _: _read_page(call, query, page))


async def _read_page(call: AnyCall, query: Query, page: int) -> Ask:
    entries = await latest_entries(call, query, (page + 1) * ON_A_PAGE + 1)
    page = min(page, max(len(entries) - 1, 0) // ON_A_PAGE)
    shown, here = entries[page * ON_A_PAGE :][:ON_A_PAGE], f"{page} {query.line}"
    title = dotted("📓 Блокнот", query.title(call.stage), f"стр. {page + 1}" * bool(page))
    paragraphs = (
        markup.bold(title),
        *(map(_gist, shown) if shown else [_nothing(query)]),
        _footnote(call) if query == Query() and not page else "",
    )
    numbers = (Button(action_number(e.number), f"noteopen {e.number} {here}") for e in shown)
    turns = (
        *[Button("◀ Новее", f"notespage {page - 1} {query.line}")] * bool(page),
        *[Button("Старее ▶", f"notespage {page + 1} {query.line}")]
        * (len(entries) > (page + 1) * ON_A_PAGE),
    )
    meant_to_write = not shown and query.words and call.verb == "notes" and not call.prompted
    tools = (
        Button("Поиск", "notesby"),
        Button("Весь блокнот", "notes") if query != Query() else Button("Записать", "note"),
        *[_write_down(call)] * bool(meant_to_write),
    )
    rows = (*keyboard(numbers, most_in_row=4), *keyboard(turns), *keyboard(tools))
    return Ask("\n\n".join(filter(None, paragraphs)), rows, cancel=False)


def _gist(entry: Entry) -> str:
    flat = dotted(*markup.plain(entry.told).split("\n"))
    return f"{markup.bold(action_number(entry.number))} {markup.clip(flat, _GIST_LENGTH)}"


def _nothing(query: Query) -> str:
    if query != Query():
        return "Ничего не нашлось."
    return f"Пока пусто. Первая запись: {markup.code('/note ключ за печкой #тайник')}"


def _footnote(call: AnyCall) -> str:
    if not call.private:
        return markup.italic("Здесь только ваши открытые заметки. Тайны — в личном чате со мной.")
    hidden = [each.name for each in call.stage.world.living() if each.hidden and call.is_gm]
    return f"🤫 НПС со скрытыми числами: {first_few(hidden, _MOST_HIDDEN_NAMED)}" if hidden else ""


@button_verb("notesby")
def search(call: AnyCall) -> Result:
    if call.args == "word":
        return Prompt("Что искать в блокноте? Слово, имя или #тег.", "notespage 0")
    if call.args == "who":
        everyone = seated(call.stage)[:MOST_NAMES]
        names = keyboard(Button(shortened(each.name), f"notes #{each.id}") for each in everyone)
        return Ask("Про кого искать?", (*names, (Button("Назад", "notesby"),)), cancel=False)
    return Job(lambda _: _ways_to_search(call))


async def _ways_to_search(call: AnyCall) -> Ask:
    entries = await latest_entries(call, Query(), _ENTRIES_FOR_TAGS)
    used = Counter(tag for each in entries for tag in tags_in(markup.plain(each.told)))
    tags = (Button(shortened(tag), f"notes {tag}") for tag, _ in used.most_common(_MOST_TAGS))
    ways = (
        Button("Слово", "notesby word"),
        *[Button("Персонаж", "notesby who")] * bool(call.stage.world.characters),
        Button("Удалённые", f"notes {DELETED}"),
    )
    hint = "" if used else "Пометьте запись словом вроде #долг, и здесь появится его кнопка."
    rows = (*keyboard(tags), *keyboard(ways), (Button("Назад", "notes"),))
    return Ask(lines("Что искать в блокноте?", hint), rows, cancel=False)


@button_verb("noteopen")
async def open_entry(call: AnyCall) -> Result:
    number, page = call.button_args(r"(-?[0-9]{1,9}) (.+)")
    return await _opened(call, int(number), page)


async def _opened(call: AnyCall, number: int, page: str) -> Result:
    if not number:
        raise NoSuchAction(number)
    found = await found_by_number(call, number)
    if not found.action.secret and not note_of(found.action):
        return Instead(f"history {action_number(number)}")
    entry = entry_of(found, await with_posts(call.lookup.log, call.stage, [found]))
    revealed = found.action.secret and number in await revealed_numbers(call)
    state = "раскрыто всем" if revealed else "🤫 тайна" if found.action.secret else "видно всем"
    text = lines(
        dotted(markup.bold(action_number(number)), state),
        entry.told if found.standing.counts else markup.struck(markup.plain(entry.told)),
        markup.italic(lines(heading_of(found, call.stage), remark_on(found.standing))),
    )
    deeds = () if revealed or found.undone else _deeds(call, entry)
    return Ask(text, (*keyboard(deeds), (Button("Назад", f"notespage {page}"),)), cancel=False)


def _deeds(call: AnyCall, entry: Entry) -> Iterator[Button]:
    action, number = entry.found.action, entry.number
    if not note_of(action):
        if call.is_gm:
            yield Button("Отменить", f"undo {action_number(number)}", "danger")
    elif may_change(call, entry.found):
        if not entry.deleted:
            yield Button("Переписать", f"noterewrite {number}")
            yield Button("Удалить", f"notedelete {number}", "danger")
        if entry.last_change:
            yield take_back_button(entry.last_change)
    is_own_note = action.by == call.member and action.first(NoteAdded)
    can_be_shown = action.secret and any(event.revealed() for event in action.events)
    if can_be_shown and not entry.deleted and (call.is_gm or is_own_note):
        yield Button("Раскрыть всем", _reveal_line(call, number))
