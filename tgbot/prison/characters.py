"""/char and /npc, and filling in a sheet by buttons."""

from domain.game.characters import SheetLocked
from domain.game.events import Event
from domain.prison.authority import AuthorityChanged
from domain.prison.castes import CasteChanged
from domain.prison.influence import AUTHORITY
from domain.prison.sheets import (
    STAT_LIMIT,
    USUAL_STAT_LIMIT,
    EditSheet,
    Entries,
    StatsChanged,
    WriteSheet,
)
from domain.prison.state import Caste, Prison, Stat
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Keyboard, Prompt, Result, keyboard
from tgbot.game.russian import dotted, lines, number, signed
from tgbot.game.sheets import SheetForm, char_verb, npc_verb
from tgbot.game.stage import Stage
from tgbot.game.telling import tell
from tgbot.game.verbs import button_verb
from tgbot.game.whom import own_actor
from tgbot.parsing.errors import Ambiguous
from tgbot.prison.attempts import stat_titles
from tgbot.prison.pasted import read_sheet
from tgbot.prison.vocabulary import CASTES, EXACT_STATS, STATS

_USUAL_VALUES = (-20, -10, -5, 0, 5, 10, 15, 20, 25, 30, 40, 50)
SHEET_ENTRIES = (StatsChanged, CasteChanged, AuthorityChanged)
_FORM = SheetForm(
    read_sheet,
    Entries(),
    WriteSheet,
    EditSheet,
    hint="В листе пишут касту и шесть характеристик, например «сила 20»; "
    "остальное меняет мастер, а вещи добавляет /item.",
)


@button_verb("edit")
def edit(call: Call[Prison]) -> Result:
    """`edit #7`, then a stat or «каста», then its value."""
    words = call.words()
    who = own_actor(call, words.need_name(call.cast()))
    if not words:
        return _editor(call, who)
    _require_editable(call, who)
    name, stats = call.stage.name(who), call.stage.glossary.of(EXACT_STATS)
    if stat := words.take(stats):
        if amount := words.take_number(0, STAT_LIMIT):
            words.finish()
            return EditSheet(who, Entries({stat: amount.signed}))
        line = f"edit #{who} {STATS.title(stat)}"
        if words.take_keyword("другое"):
            return Prompt(f"{name}, {stats.title(stat)}: напишите число.", line)
        words.finish()
        values = (Button(signed(value), f"{line} {value:+}") for value in _USUAL_VALUES)
        return Ask(
            f"{name}, {stats.title(stat)}: сколько прибавлять к кубику?",
            (*keyboard(values, 4), (Button("Другое число", f"{line} другое"),)),
        )
    if caste := words.take(call.stage.glossary.of(CASTES)):
        return EditSheet(who, Entries(caste=caste))
    raise Ambiguous(f"{name}: какая каста?", caste_options(call.stage, who))


def caste_options(stage: Stage[Prison], who: int) -> list[tuple[str, str]]:
    npc = stage.game.character(who).npc
    return [
        (stage.glossary.of(CASTES).title(caste).capitalize(), f"#{who} {CASTES.title(caste)}")
        for caste in Caste
        if caste is not stage.state.sheet(who).caste and (npc or caste is not Caste.ADMINISTRATION)
    ]


def _require_editable(call: Call[Prison], who: int) -> None:
    if call.stage.game.character(who).has_rolled and not call.is_gm:
        raise SheetLocked(who)


def _editor(call: Call[Prison], who: int) -> Ask:
    _require_editable(call, who)
    return Ask(f"{call.stage.title(who)}: что меняем?", editor_buttons(call.stage, who))


def editor_buttons(stage: Stage[Prison], who: int) -> Keyboard:
    titles = (*stat_titles(stage), ("Каста", "Каста"))
    return keyboard((Button(label, f"edit #{who} {title}") for label, title in titles), 2)


def unusual_stats_warning(stats: dict[Stat, int]) -> str:
    if all(abs(value) <= USUAL_STAT_LIMIT for value in stats.values()):
        return ""
    return (
        "⚠️ Характеристика прибавляется к кубику, а не служит порогом: "
        f"обычно она не выходит за ±{USUAL_STAT_LIMIT}."
    )


def first_entry(stage: Stage[Prison], event: Event) -> str:
    """On a new sheet there was no value before."""
    match event:
        case StatsChanged(after=stats):
            title = stage.glossary.of(STATS).title
            return ", ".join(f"{title(s)}: {signed(stats[s])}" for s in Stat if s in stats)
        case CasteChanged():
            return f"Каста: {stage.glossary.of(CASTES).title(event.after)}"
        case AuthorityChanged():
            return f"{stage.glossary.label(AUTHORITY, 'Авторитет')}: {number(event.after)}"
    return ""


@tell.register
def _(event: StatsChanged, stage: Stage[Prison]) -> str:
    title = stage.glossary.of(STATS).title
    changes = (
        f"{title(stat)}: {signed(event.before[stat])} → {signed(event.after[stat])}"
        for stat in Stat
        if stat in event.after
    )
    text = dotted(stage.title(event.character), ", ".join(changes))
    return lines(text, unusual_stats_warning(event.after))


char = char_verb(
    _FORM,
    _editor,
    help="Достаточно имени: остальное можно выбрать кнопками или вставить анкету. "
    "Чего нет на листе, попадёт в описание (/bio); исправленная анкета целиком заменяет лист. "
    "Характеристика прибавляется к кубику. До первого броска лист правит игрок, потом — мастер. "
    "Персонажа, которого создал мастер, может взять любой игрок.",
    examples=("/char Лом, работяга, сил 20, прон -10",),
)
npc = npc_verb(_FORM, "Кабан, работяга, сил 10", "Вертухай x3, охранник")
