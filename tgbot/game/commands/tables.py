"""`/table`: random tables."""

import re
from collections.abc import Iterable

from domain.dice.grammar import read
from domain.dice.play.lots import RollOnTable
from domain.game.refusals import GmOnly
from domain.game.secrecy import Secretly
from domain.game.state import Entry, Table, name_key
from domain.game.tables import (
    DeleteTable,
    NoSuchTable,
    TableDeleted,
    TableRolled,
    TableWritten,
    WriteTable,
    table_named,
)
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Instead, Prompt, Result, keyboard, shortened
from tgbot.game.dice_text import faces_text, part_text
from tgbot.game.russian import dotted, lines, number, plural
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold, code
from tgbot.parsing.errors import Ambiguous, quote
from tgbot.parsing.tables import read_table, table_name
from tgbot.parsing.text import DASHES
from tgbot.parsing.vocabulary import Vocabulary

_DELETION = re.compile(rf"[{DASHES}]\s*")
_ON_A_PAGE = 30
_LINE_BYTES = 50
_HOW_TO_WRITE = "Каждый исход с новой строки, с номерами («1-3 шмон ночью») или без."


@verb(
    "table таблица таблицы",
    summary="Случайные таблицы",
    help="Мастер пишет название, а ниже исходы, по одному на строке: с номерами («1-3 шмон») или "
    "без, можно с кубиками: [[2d6]]. По названию бросает любой, минус удаляет. Из таблицы, "
    "записанной в личном чате, группа видит только выпавшее.",
    examples=("/table слухи\n1-3 шмон ночью\n4 этап через [[1d6]] дн.", "/table"),
    secret=True,
    takes_text=True,
)
def table(call: AnyCall) -> Result:
    heading, *rows = [row for row in call.args.split("\n") if row.strip()] or [""]
    if rows:
        if not call.is_gm:
            raise GmOnly
        known = name_key(table_name(heading)) in call.stage.world.tables
        if known and len(rows) == 1 and not call.pressed:  # It may be prose under a roll.
            options = [("Бросить", heading), ("Заменить", call.args)]
            raise Ambiguous("Бросить по этой таблице или заменить её одной строкой?", options)
        command = WriteTable(read_table(heading, rows))
        return Secretly(command) if call.private else command
    if deletion := _DELETION.match(heading):
        name = table_name(heading[deletion.end() :])
        return DeleteTable(name) if name else Instead("tables show 0")
    return RollOnTable(table_name(heading)) if heading else Instead("tables roll 0")


@button_verb("tables")
def tables(call: AnyCall) -> Result:
    """`tables roll|show FIRST`: a page of buttons that roll on a table, or open it."""
    mode, first = call.button_args(r"(roll|show) ([0-9]{1,3})")
    known, start = list(call.stage.world.tables.values()), int(first)
    line = "table" if mode == "roll" else "showtable"
    page = known[start : start + _ON_A_PAGE]
    buttons = (Button(shortened("🤫 " * t.secret + t.name), f"{line} {t.name}") for t in page)
    controls = [Button("Дальше…", f"tables {mode} {start + _ON_A_PAGE}")] * (
        len(known) > start + _ON_A_PAGE
    )
    controls += [Button("Посмотреть…", "tables show 0")] * bool(known and mode == "roll")
    controls += [Button("Записать", "newtable", "primary")] * call.is_gm
    question = "По какой таблице бросить?" if mode == "roll" else "Какую таблицу открыть?"
    text = lines(
        question if known else "Таблиц здесь пока нет. Их записывает мастер.",
        "Записанные в личном чате видны только там." * (call.is_gm and not call.private),
    )
    return Ask(text, keyboard(buttons) + keyboard(controls), cancel=bool(known or controls))


@button_verb("newtable", gm=True)
def new_table(call: AnyCall) -> Result:
    if call.args:
        return Prompt(f"Таблица {quote(call.args)}. {_HOW_TO_WRITE}", f"table {call.args}\n")
    return Prompt(f"В первой строке напишите название таблицы. {_HOW_TO_WRITE}", "table")


@button_verb("showtable")
def show_table(call: AnyCall) -> Result:
    found = table_named(call.stage.world, call.args)
    buttons = [
        Button("Бросить", f"table {found.name}", "primary"),
        Button("Втайне", f"secret table {found.name}"),
        *[Button("Удалить", f"table -{found.name}", "danger")] * call.is_gm,
    ]
    heading = dotted(bold(found.name), _size(found))
    return Ask(lines(heading, *map(_entry_text, found.entries)), keyboard(buttons))


def _dice_text(stored: str) -> str:
    return part_text(read(stored).parts[0])


def _entry_text(entry: Entry) -> str:
    span = str(entry.low) if entry.low == entry.high else f"{entry.low}–{entry.high}"
    pieces = (f"[[{_dice_text(p)}]]" if at % 2 else p for at, p in enumerate(entry.pieces))
    return f"{span}. {''.join(pieces)}"


def _size(table: Table) -> str:
    rows = plural(len(table.entries), "строка", "строки", "строк")
    return dotted(rows, table.dice.replace("d", "к"))


@tell.register
def _(event: TableWritten, stage: AnyStage) -> str:
    return lines(
        f"📜 Таблица «{event.table.name}» записана",
        _size(event.table),
        "Группа увидит только то, что выпадет." * event.table.secret,
        f"Бросить: {code(f'/table {event.table.name}')}",
    )


@offer.register
def _(event: TableWritten, stage: AnyStage) -> Iterable[Button]:
    line = f"table {event.table.name}"
    if len(line.encode()) <= _LINE_BYTES and not event.table.secret:
        yield Button("Бросить", line, debounced=True)


@tell.register
def _(event: TableDeleted, stage: AnyStage) -> str:
    return f"📜 Таблица «{event.name}» удалена"


@tell.register
def _(event: TableRolled, stage: AnyStage) -> str:
    dice = faces_text(event.faces)
    if event.total is not None and event.faces != (event.total,):
        dice += f" = {number(event.total)}"
    return lines(f"📜 {event.name}", " → ".join(filter(None, (dice, bold(event.entry)))))


@explain.register
def _(refusal: NoSuchTable, call: AnyCall) -> str | Ask:
    """It suggests only those that may be shown here, and a die is never cast on a guess."""
    known = call.stage.world.tables
    near = Vocabulary({key: (each.name,) for key, each in known.items()}).match(refusal.name)
    names = [known[key].name for key in near if key != name_key(refusal.name)]
    deleting = bool(_DELETION.match(call.args))
    buttons = [Button(shortened("− " * deleting + n), f"table {'-' * deleting}{n}") for n in names]
    if call.is_gm and not deleting and not call.pressed:
        buttons.append(Button("Записать такую", f"newtable {refusal.name}"))
    text = f"Таблицы {quote(refusal.name)} нет."
    return Ask(text, keyboard(buttons)) if buttons else f"{text} Список: /table"
