"""/char and /npc, and filling in a sheet by buttons."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from domain.game.characters import SheetLocked
from domain.own.rulebook.limits import NUMBER
from domain.own.rulebook.model import named
from domain.own.sheets import EditSheet, Entries, WriteSheet, shown_numbers
from domain.own.state import OwnGame
from domain.own.tracks import NumbersWritten
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard
from tgbot.game.russian import dotted, number
from tgbot.game.sheets import Pasted, SheetForm, char_verb, npc_verb
from tgbot.game.stage import Stage
from tgbot.game.telling import tell
from tgbot.game.verbs import Verb, button_verb
from tgbot.game.whom import own_actor
from tgbot.own.menus import offered_stats, with_odds
from tgbot.own.names import Kind, label, lexicon, refuse_stale_tag
from tgbot.own.pasted import read_sheet
from tgbot.parsing.errors import Invalid
from tgbot.parsing.forms.naming import Naming

_MOST_IN_A_HINT = 8
_SMALL = 20  # A number below it is changed by ones, and any other by fives.
_ANOTHER, _ERASE = "другое", "стереть"


def _form(call: Call[OwnGame]) -> SheetForm[Entries]:
    rules = call.stage.state.rules
    known = [each.name for each in (*rules.stats, *rules.tracks)]
    more = " и другие из /rules" * (len(known) > _MOST_IN_A_HINT)
    if rules.free_stats:
        hint = "В листе пишут слово и целое число, например «ловкость 2»."
    elif known:
        hint = f"В листе пишут с целыми числами: {', '.join(known[:_MOST_IN_A_HINT])}{more}."
    else:
        hint = "По правилам этой игры чисел на листе нет."
    read = partial(read_sheet, rules, lexicon(call.stage))
    return SheetForm(read, Entries(), WriteSheet, EditSheet, hint)


def _for_each_game(make: Callable[[SheetForm[Entries]], Verb]) -> Verb:
    """A shared verb whose form is that of the game in which it is called."""
    blank = SheetForm(lambda *_: Pasted("", Entries()), Entries(), WriteSheet, EditSheet, "")
    return replace(make(blank), parse=lambda call: make(_form(call)).parse(call))


@button_verb("edit")
def edit(call: Call[OwnGame]) -> Result:
    """`edit #7`, then a stat, then its value."""
    words = call.words()
    who = own_actor(call, words.need_name(call.cast()))
    if not words:
        return _editor(call, who)
    _require_editable(call, who)
    stat = words.take(lexicon(call.stage).exact_numbers)
    refuse_stale_tag(words)
    if stat is None:
        raise words.unknown_name()
    line = f"edit #{who} {Kind.NUMBER.tag(stat)}"
    title = f"{call.stage.name(who)}, {label(call.stage.glossary, stat)}"
    if words.take_keyword(_ERASE):
        return EditSheet(who, Entries({stat: None}))
    if amount := words.take_number(0, NUMBER):
        words.finish()
        return EditSheet(who, Entries({stat: amount.signed}))
    if call.prompted:
        raise Invalid("Нужно целое число.")
    now = None if call.stage.veiled(who) else shown_numbers(call.stage.state, who).get(stat)
    if now is None or words.take_keyword(_ANOTHER):
        return Prompt(f"{title}: напишите число.", line)
    return _values(call.stage.state, who, stat, now, line, title)


def _values(state: OwnGame, who: int, stat: str, now: int, line: str, title: str) -> Ask:
    step, is_a_track = 1 if abs(now) < _SMALL else 5, named(state.rules.tracks, stat)
    low, high = state.sheet(who).bounds.get(stat, (-NUMBER, NUMBER))
    near = (now + step * times for times in range(-4, 9) if times)
    allowed = (value for value in near if low <= value and (is_a_track or value <= high))
    values = keyboard((Button(number(value), f"{line} {value:+}") for value in allowed), 4)
    more = [Button("Другое число", f"{line} {_ANOTHER}")]
    more += [Button("Стереть", f"{line} {_ERASE}")] * bool(state.written(who).spelling(stat))
    what = "Какое наибольшее значение?" if is_a_track else "Сколько должно быть?"
    return Ask(f"{title}: сейчас {number(now)}. {what}", values + keyboard(more))


@button_verb("addstat")
async def add_stat(call: Call[OwnGame]) -> Result:
    reference, text = call.button_args(r"(#[0-9]+)\s*(.*)")
    who = own_actor(call, call.words(reference).need_name(call.cast()))
    _require_editable(call, who)
    if not text:
        question = "напишите характеристику и её число, например «ловкость 2». Можно несколько."
        return Prompt(f"{call.stage.name(who)}: {question}", call.line)
    form = _form(call)
    pasted = await form.pasted(call, text, Naming.ABSENT)
    return form.noting_unread(EditSheet(who, pasted.draft), pasted)


def add_button(who: int) -> Button:
    return Button("Вписать характеристику", f"addstat #{who}", debounced=True)


def _require_editable(call: Call[OwnGame], who: int) -> None:
    if call.stage.game.character(who).has_rolled and not call.is_gm:
        raise SheetLocked(who)


def _editor(call: Call[OwnGame], who: int) -> Ask:
    _require_editable(call, who)
    stage, rules = call.stage, call.stage.state.rules
    shown = {} if stage.veiled(who) else shown_numbers(stage.state, who)
    names = (*offered_stats(stage.state, (who,)), *(each.name for each in rules.tracks))
    buttons = (
        Button(
            with_odds(label(stage.glossary, name), None, shown.get(name)),
            f"edit #{who} {Kind.NUMBER.tag(name)}",
        )
        for name in names
    )
    last = (add_button(who),) if rules.free_stats or rules.stats else ()
    return Ask(f"{stage.title(who)}: что меняем?", keyboard((*buttons, *last), 2))


@tell.register
def _(event: NumbersWritten, stage: Stage[OwnGame]) -> str:
    def change(name: str, after: int | None) -> str:
        before, now = event.before.get(name), "стёрто" if after is None else number(after)
        is_a_track = named(stage.state.rules.tracks, name) is not None
        name = label(stage.glossary, name) + " (наибольшее)" * is_a_track
        return (
            f"{name}: {now}"
            if before in (None, after)
            else f"{name}: {number(before or 0)} → {now}"
        )

    changes = (change(name, after) for name, after in event.after.items())
    return dotted(stage.title(event.character), ", ".join(changes))


char = _for_each_game(
    partial(
        char_verb,
        editor=_editor,
        help="Достаточно имени: числа можно выбрать кнопками или вставить анкету. Чего нет "
        "в правилах, попадёт в описание (/bio). Число у шкалы — её наибольшее значение. "
        "До первого броска лист правит игрок, потом — мастер.",
        examples=("/char Рик, внимательность 55, воля 60",),
    )
)
npc = _for_each_game(partial(npc_verb, one="Смотритель, внимательность 40", several="Матрос x3"))
