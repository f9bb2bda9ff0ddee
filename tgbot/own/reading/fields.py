"""What every section is made of: known keys, names of the GM's, texts and lists."""

import re
from collections.abc import Iterable, Mapping
from typing import TypedDict

from domain.game.state import name_key
from domain.own.rulebook import limits
from tgbot.own.reading.faults import Faults, mend, nearest
from tgbot.own.reading.outline import Item
from tgbot.own.reading.syntax import unquoted
from tgbot.parsing.errors import quote
from tgbot.parsing.text import fold

VALUE, DESCRIPTION, ALIASES = "значение", "описание", "другие имена"
Fields = Mapping[str, Item]

_AT_THE_TOP = dict.fromkeys(
    ("характеристики", "свои характеристики", "шкалы", "состояния", "броски"), "от края строки"
)
_OF_A_NUMBER = dict.fromkeys((VALUE, "от", "до", DESCRIPTION, ALIASES), "под именем, правее него")
# Keys that a wrong indent would turn into names, by the section that they slip into.
_MISPLACED: Mapping[str, Mapping[str, str]] = {
    "характеристики": _AT_THE_TOP | _OF_A_NUMBER,
    "шкалы": _AT_THE_TOP | _OF_A_NUMBER,
    "состояния": _AT_THE_TOP
    | dict.fromkeys(("если", "поправка", "срок", "потом"), "под названием состояния, правее него"),
    "броски": _AT_THE_TOP
    | dict.fromkeys(("кубики", "исходы"), "под названием броска («проверка:»), правее него"),
    "исходы": dict.fromkeys(
        ("кубики", "удачи", "характеристика", "сложность", "переброс", "последствия"),
        "вровень с «исходы:»",
    ),
}


class Naming(TypedDict):
    name: str
    aliases: tuple[str, ...]
    description: str


def key_of(text: str) -> str:
    """Two names with one key are the same name."""
    return " ".join(name_key(fold(text)).split())


def fields_of(item: Item, known: Iterable[str], faults: Faults) -> Fields:
    """What is under the item, by its known keys. «Сила: 50» is short for its `VALUE`."""
    known = list(known)
    if item.text and VALUE in known:
        return {VALUE: item}
    if item.text:
        faults.settle(
            item.line,
            f"после {quote(f'{item.key}:')} перейдите на новую строку и с отступом пишите "
            f"«{known[0]}: …».",
        )
    found: dict[str, Item] = {}
    guessed: dict[str, Item] = {}
    for each in _keyed(item, faults):
        if (key := key_of(each.key or "")) in known:
            found[key] = each
            continue
        typed = each.key or ""
        hint = f"здесь бывают: {', '.join(known)}. Если оно из другого места, поправьте отступ"
        faults.add(each.line, f"не знаю слова {quote(typed)}{mend(typed, known, hint)}")
        if likely := nearest(typed, known):
            guessed[likely] = each  # So that what is under it is checked too.
    return guessed | found


def named_in(section: Item | None, most: int, example: str, faults: Faults) -> list[Item]:
    """The items whose keys are names of the GM's choosing."""
    if not section:
        return []
    if section.text:
        faults.settle(
            section.line,
            f"под {quote(f'{section.key}:')} каждое название пишется на своей строке, с отступом "
            f"и двоеточием: «{example}».",
        )
    items = []
    for item in _keyed(section, faults):
        if belongs := _MISPLACED.get(key_of(section.key or ""), {}).get(item.key or ""):
            faults.add(item.line, f"{quote(f'{item.key}:')} пишут {belongs}; поправьте отступ.")
        else:
            items.append(item)
    if len(items) > most:
        title = quote(section.key or "")
        faults.add(items[most].line, f"под {title} может быть не больше {most} названий.")
    for item in items[:most]:
        _check_name(item.key or "", item.line, faults)
    return items[:most]


def text_of(item: Item | None, faults: Faults) -> str:
    """Empty if there is no such item, or if it is at fault."""
    if not item:
        return ""
    title = quote(f"{item.key}:")
    if item.items:
        faults.add(item.line, f"после {title} нужно одно значение, в той же строке.")
    elif not item.text:
        faults.add(item.line, f"после {title} ничего нет; допишите значение или уберите строку.")
    return item.text


def condition_in(item: Item, fields: Fields, example: str, faults: Faults) -> Item | None:
    """A state's or an outcome's: after its name, or under «если» or «значение»."""
    given = [fields[key] for key in ("если", VALUE) if key in fields]
    if not given:
        faults.add(
            item.line, f"у {quote(item.key or '')} нет условия; например, «если: {example}»."
        )
    for extra in given[1:]:
        faults.add(extra.line, "условие уже записано под «если»; оставьте одно.")
    return given[0] if given else None


def words_of(item: Item | None, most: int, faults: Faults) -> str:
    """Text for people to read, which may be left empty."""
    if item and item.items:
        faults.add(item.line, "текст похож на список или в нём двоеточие; возьмите его в кавычки.")
    if item and len(item.text) > most:
        faults.add(item.line, f"здесь может быть не больше {most} знаков.")
    return item.text if item else ""


def listed_in(item: Item, faults: Faults) -> list[Item]:
    """The items of a list, or of a text with commas."""
    if not item.items:
        pieces = (unquoted(piece.strip()) for piece in re.split("[,;\n]", text_of(item, faults)))
        return [Item(item.line, None, piece) for piece in pieces if piece]
    if any(each.key is not None for each in item.items):
        faults.add(item.line, f"после {quote(f'{item.key}:')} нужны названия через запятую.")
    return [each for each in item.items if each.text and each.key is None]


class Namesakes:
    """Names that a player picks among, so no two of them may be alike."""

    def __init__(self, faults: Faults) -> None:
        self._faults = faults
        self._owners: dict[str, Item] = {}

    def naming(self, item: Item, fields: Fields) -> Naming:
        aliases = listed_in(fields[ALIASES], self._faults) if ALIASES in fields else []
        if len(aliases) > limits.ALIASES:
            self._faults.add(aliases[0].line, f"других имён может быть до {limits.ALIASES}.")
            del aliases[limits.ALIASES :]
        name = item.key or ""
        self._claim(name, item.line, item)
        for alias in aliases:
            _check_name(alias.text, alias.line, self._faults)
            self._claim(alias.text, alias.line, item)
        return Naming(
            name=name,
            aliases=tuple(" ".join(alias.text.split()) for alias in aliases),
            description=words_of(fields.get(DESCRIPTION), limits.DESCRIPTION, self._faults),
        )

    def _claim(self, name: str, line: int, item: Item) -> None:
        owner = self._owners.setdefault(key_of(name), item)
        if owner is not item:
            taken = f"имя {quote(name)} уже занято в строке {owner.line}"
            self._faults.add(line, f"{taken}; назовите одно из двух иначе.")


def _keyed(item: Item, faults: Faults) -> list[Item]:
    first: dict[str, Item] = {}
    for each in item.items:
        if each.key is None:
            likely = quote(f"{each.text}: …")
            faults.add(each.line, f"нужны название, двоеточие и значение: {likely}.")
        elif (earlier := first.setdefault(key_of(each.key), each)) is not each:
            again = f"{quote(each.key)} уже есть в строке {earlier.line}"
            faults.add(each.line, f"{again}; уберите повтор или назовите иначе.")
    return list(first.values())


def _check_name(name: str, line: int, faults: Faults) -> None:
    if not key_of(name):
        faults.add(line, "перед двоеточием нужно название.")
    elif len(name) > limits.NAME:
        faults.add(line, f"название может быть не длиннее {limits.NAME} знаков.")
