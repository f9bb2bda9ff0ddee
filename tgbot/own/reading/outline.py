"""The file as nested keys, lists and texts, each with its line. YAML makes no value of any."""

from collections.abc import Iterator
from typing import NamedTuple

import yaml

from tgbot.own.reading import syntax
from tgbot.own.reading.faults import Fault, Faults, Faulty
from tgbot.parsing.text import clean

_DEEPEST = 10
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


class Item(NamedTuple):
    """«key: text», or a key with items under it. An item of a list has no key."""

    line: int
    key: str | None
    text: str = ""
    items: tuple["Item", ...] = ()


def outline_of(lines: list[str], faults: Faults) -> Item:
    """It raises `Faulty` if what belongs to what cannot be told."""
    lines = syntax.mended(lines, faults)
    if _error_in("\n".join(lines)):
        lines = syntax.explain_values(lines, faults, lambda text: not _error_in(text))
        if line := _error_in("\n".join(lines)):
            explained = len(faults.found)
            syntax.explain_layout(lines, faults)
            if len(faults.found) == explained:
                faults.add(
                    min(line, len(lines)),
                    "не пойму, к чему относится строка; проверьте отступы, двоеточия и кавычки "
                    "в ней и над ней.",
                )
            raise Faulty(*faults.found)
    events, whole = _events("\n".join(lines)), Item(0, None)
    for event in events:
        if isinstance(event, yaml.NodeEvent):
            document = _item(event, events, faults)
            if not whole.text and not whole.items:
                whole = document
            elif document.text or document.items:
                faults.add(document.line, "выше стоит «---», а правила в файле одни; уберите его.")
    return whole


def _events(text: str) -> Iterator[yaml.Event]:
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST:
            raise Faulty(Fault(_line(event), "слишком глубокая вложенность; проверьте отступы."))
        yield event


def _error_in(text: str) -> int:
    """Its line, or 0."""
    try:
        for _ in _events(text):
            pass
    except yaml.MarkedYAMLError as error:
        return error.problem_mark.line + 1 if error.problem_mark else 1
    except (yaml.YAMLError, ValueError):  # A character, or an escaped one, that YAML forbids.
        return 1
    return 0


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 0


def _item(event: yaml.Event, events: Iterator[yaml.Event], faults: Faults) -> Item:
    line = _line(event)
    if getattr(event, "anchor", None) or getattr(event, "tag", None):
        faults.settle(
            line,
            "ссылки и теги YAML («&», «*», «!») нельзя; напишите значение целиком, "
            "а если это текст, возьмите его в кавычки.",
        )
    if isinstance(event, yaml.ScalarEvent):
        text = clean(event.value).strip()
        return Item(line, None, text if event.style else syntax.unquoted(text).strip())
    items: list[Item] = []
    if isinstance(event, yaml.CollectionStartEvent):
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            item = _item(inner, events, faults)
            if isinstance(event, yaml.MappingStartEvent):
                value = _item(next(events), events, faults)
                items.append(Item(item.line, " ".join(item.text.split()), value.text, value.items))
            else:  # A hyphen before «key: text» changes nothing.
                items += item.items or [item]
    return Item(line, None, "", tuple(items))
