"""A whole rules file."""

from dataclasses import replace

from domain.game.limits import NAME
from domain.own.rulebook import limits
from domain.own.rulebook.model import Rulebook
from tgbot.own.reading.faults import Fault, Faults, Faulty
from tgbot.own.reading.fields import DESCRIPTION, fields_of, key_of, text_of, words_of
from tgbot.own.reading.outline import Item, outline_of
from tgbot.own.reading.rolls import read_rolls
from tgbot.own.reading.sheet import read_sheet
from tgbot.own.reading.text import decoded, plain_lines, tab_widths

_SECTIONS = (
    *("название", DESCRIPTION, "характеристики", "свои характеристики"),
    *("шкалы", "состояния", "броски"),
)
_YES_OR_NO = {"да": True, "yes": True, "true": True, "нет": False, "no": False, "false": False}
_NO_ROLLS = Fault(1, "в правилах нет раздела «броски:», а без него нечего бросать.")


def read_rulebook(file: bytes | str) -> Rulebook:
    """A file's bytes, or text from a message. It raises `Faulty`, and nothing else."""
    source = decoded(file)
    readings: dict[Rulebook, str] = {}
    failures: list[Faulty] = []
    for tab in tab_widths(source):
        lines = plain_lines(source, tab)
        try:
            readings.setdefault(_read(lines), "\n".join(lines))
        except Faulty as faulty:
            failures.append(faulty)
    if len(readings) > 1:
        line = source.count("\n", 0, source.index("\t")) + 1
        raise Faulty(
            Fault(line, "табуляцию среди пробелов можно понять двояко; наберите отступ пробелами.")
        )
    if not readings:
        raise min(failures, key=lambda faulty: len(faulty.faults))
    book, text = readings.popitem()
    return replace(book, source=text)


def _read(lines: list[str]) -> Rulebook:
    faults = Faults()
    whole = outline_of(lines, faults)
    if not whole.items:
        raise Faulty(*faults.found, _NO_ROLLS)
    _check_indents(whole)
    sections = fields_of(whole, _SECTIONS, faults)
    title = " ".join(words_of(sections.get("название"), NAME, faults).split())
    description = words_of(sections.get(DESCRIPTION), limits.DESCRIPTION, faults)
    free_stats = _is_yes(sections.get("свои характеристики"), faults)
    stats, tracks, states, scope = read_sheet(sections, faults)
    if "броски" not in sections:
        raise Faulty(*faults.found, _NO_ROLLS)
    rolls = read_rolls(sections["броски"], scope)
    if faults.found:
        raise Faulty(*faults.found)
    return Rulebook(rolls, title, description, stats, tracks, states, free_stats)


def _check_indents(whole: Item) -> None:
    """A text may lose them all on its way through a chat, and then every line would be a fault."""
    keys = {key_of(item.key or ""): item for item in whole.items}
    if "кубики" in keys and not any(item.items for item in whole.items):
        raise Faulty(
            Fault(
                keys["кубики"].line,
                "пропали отступы: что относится к строке выше, сдвигают на два пробела. "
                "Если их съедает чат, пришлите правила файлом или блоком кода.",
            )
        )


def _is_yes(item: Item | None, faults: Faults) -> bool:
    answer = key_of(text_of(item, faults))
    if item and answer and answer not in _YES_OR_NO:
        faults.add(item.line, "здесь пишут «да» или «нет», а сами числа — под «характеристики:».")
    return _YES_OR_NO.get(answer, False)
