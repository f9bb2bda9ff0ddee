"""A form that is a table, whichever way it lies, as rows that each begin with their label."""

import re
from collections.abc import Iterator

from tgbot.parsing.forms.fields import NAME, Fields, Holds
from tgbot.parsing.text import fold

_DELIMITED = re.compile(r'"?(?P<label>[\w ]++)(?:"?[;,]|" (?="))(?P<value>[^:]++)')
_COLUMNS = re.compile(
    r"(?:(?:[#n№]|параметр|поле|пункт|графа|вопрос|ответ|значение|данные|характеристика|стат"
    r"|тип|название|модификатор|бонус|очки"
    r"|уровень|ур\.?|lvl|ранг|описание|комментарий|примечание)(?: ++|$)){2,}"
)


def in_pairs(rows: list[str], fields: Fields) -> list[str]:
    rows = _labels_first(_with_bars(rows, fields), fields)
    return list(_upright(_remarks_last(rows, fields), fields))


def _with_bars(rows: list[str], fields: Fields) -> list[str]:
    """A table saved as «Имя;Сова» or «"Имя","Сова"»."""
    if ";" in rows[0] and sum(map(fields.is_label, rows[0].split(";"))) > 2:
        return [row.replace(";", " | ") for row in rows]
    found = [_DELIMITED.fullmatch(row) for row in rows]
    if sum(bool(each and fields.exact.match(each["label"])) for each in found) < 2:
        return rows
    return [
        f"{each['label']} | {each['value'].strip(chr(34) + ';, ')}" if each else row
        for each, row in zip(found, rows, strict=True)
    ]


def _labels_first(rows: list[str], fields: Fields) -> list[str]:
    """A table with its labels on the right: «Сова Имя»."""
    cells = [row.strip("| ").rpartition(" ") for row in rows]
    ends = (last for value, _, last in cells if value and value[0].isupper() and ":" not in value)
    names_last = any(last == NAME.labels[0].capitalize() for last in ends)
    if (
        not names_last
        or sum(bool(value and fields.exact.match(last)) for value, _, last in cells) < 2
    ):
        return rows
    return [f"{last} | {value}" if value else last for value, _, last in cells]


def _remarks_last(rows: list[str], fields: Fields) -> list[str]:
    """If the name's row has a third cell, that column is of remarks, and no more of a list."""
    table = [_cells(row, walled=True) for row in rows]
    if not any(_has_a_remark(each, fields) and NAME in fields.named(each[0]) for each in table):
        return rows
    pairs, remarks = [], []
    for row, cells in zip(rows, table, strict=True):
        is_cut = _has_a_remark(cells, fields)
        pairs.append(" | ".join(cells[:2]) if is_cut else row)
        remarks += [f"Примечание ({cells[0]}): {cells[-1]}"] * is_cut
    return pairs + remarks


def _has_a_remark(cells: list[str], fields: Fields) -> bool:
    if len(cells) != 3 or ":" in cells[0] or not fields.named(cells[0]):
        return False
    return bool(cells[2]) and not (cells[2][-1].isdigit() or fields.is_label(cells[2]))


def _upright(rows: list[str], fields: Fields) -> Iterator[str]:
    """A row of labels over a row of values becomes a line for each pair."""
    header: list[str] = []
    held = ""
    for row in rows:
        if header and not re.search(r"\w", row):
            continue
        cells = _cells(row, walled="|" in (held or row))
        if header and not held and "|" in row and ":" not in row and not fields.is_label(cells[0]):
            cells += [""] * (len(header) - len(cells))  # One list is longer than the others.
        if header and _fills(header, cells, fields):
            yield from (f"{label}: {value}" for label, value in zip(header, cells, strict=True))
            lists = all(f.holds is Holds.LIST for each in header for f in fields.named(each))
            header, held = header if lists and "|" in row else [], ""
            continue
        yield from [held] * bool(held)
        header, held = [], ""
        cells = _cells(row, walled="|" in row)
        if "|" in row and _heads_a_list(cells, fields):
            yield f"{cells[0]}:"
        elif ":" not in row and 2 * sum(map(fields.is_label, cells[:30])) > max(len(cells), 2):
            header, held = cells, row
        elif not _COLUMNS.fullmatch(" ".join(fold(cell) for cell in cells if cell)):
            yield row
    yield from [held] * bool(held)


def _fills(header: list[str], cells: list[str], fields: Fields) -> bool:
    """«Масть | авторитет» is two labels, but it is a pair and no header."""
    if len(cells) != len(header) or sum(map(fields.is_label, cells)) > 1:
        return False
    choices = (field.choices for field in fields.exact.match(header[0]) if field.choices)
    is_a_pair = fields.is_label(cells[0]) or any(each.match(header[1]) for each in choices)
    return len(header) > 2 or not is_a_pair


def _heads_a_list(cells: list[str], fields: Fields) -> bool:
    """«Навык | Уровень», over a row for each skill."""
    is_list = any(field.holds is Holds.LIST for field in fields.exact.match(cells[0]))
    return is_list and bool(_COLUMNS.fullmatch(fold(" ".join(["название", *cells[1:2]]))))


def _cells(row: str, *, walled: bool) -> list[str]:
    """Without bars, a cell is a word."""
    return [cell.strip(" *") for cell in row.strip("| ").split("|" if walled else None)]
