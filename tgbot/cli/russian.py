"""Typer's own phrases in Russian. It has no translations, and no hook for them."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from typer import TyperException
from typer.core import TyperCommand, TyperGroup

_Phrases = Mapping[str, str | Callable[[re.Match[str]], str]]

_HELP: _Phrases = {
    r"^Usage:": "Вызов:",
    r"^Options:": "Параметры:",
    r"^Arguments:": "Аргументы:",
    r"^Commands:": "Команды:",
    r"\[OPTIONS\]": "[ПАРАМЕТРЫ]",
    r"COMMAND(\]?) \[ARGS\]": r"КОМАНДА\1 [АРГУМЕНТЫ]",
    r"Show\s+this\s+message\s+and\s+exit\.": "Показать эту справку.",
    r"\[default:": "[по умолчанию:",
    r"\{(\w+)\}|\[(\[\w+\])\]": r"\1\2",
    # Blanked rather than cut, so that the columns stay in line.
    r"<(path|str|int|list\[str\])>": lambda kind: " " * len(kind[0]),
    r"\[required\]": "[обязательно]",
}
_MISTAKES = {
    r"^No such command": "Нет команды",
    r"Did you mean": "Может быть,",
    r"^No such option: (\S+).*": r"Нет параметра \1.",
    r"^Missing \w+ (\S+)\..*": r"Не хватает аргумента \1.",
    r"^Invalid value for (.+?):.*": r"Недопустимое значение \1.",
    r"^Option (\S+) requires.*": r"Параметру \1 нужно значение.",
    r"^Option (\S+) does not take.*": r"Параметр \1 пишется без значения.",
    r"^Got unexpected extra argument\S* \((.*)\)": r"Лишние аргументы: \1.",
}


class Command(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        return _translated(super().get_help(ctx), _HELP)


class Group(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        return _translated(super().get_help(ctx), _HELP)


def explain_usage(mistake: TyperException) -> str:
    context = getattr(mistake, "ctx", None)
    line = _translated(" ".join(mistake.format_message().split()), _MISTAKES)
    return f"{line} Справка: {context.command_path if context else 'sotka'} --help"


def _translated(text: str, phrases: _Phrases) -> str:
    for english, russian in phrases.items():
        text = re.sub(english, russian, text, flags=re.MULTILINE)
    return text
