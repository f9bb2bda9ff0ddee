"""Changing a sheet by buttons."""

from dataclasses import replace

from domain.game.characters import SheetLocked
from domain.stakes.sheets import Draft, EditSheet
from domain.stakes.state import Campaign, Kind, Trait
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard, shortened
from tgbot.game.russian import dotted, lines, signed
from tgbot.game.verbs import button_verb
from tgbot.game.whom import own_actor
from tgbot.parsing.errors import Invalid
from tgbot.parsing.text import capitalized
from tgbot.stakes.pasted import FORM, read_sheet
from tgbot.stakes.sheet_text import sheet_lines
from tgbot.stakes.vocabulary import KINDS
from tgbot.stakes.wording import LIST_TITLES, kind_word, trait_text

_PROMPTS = {
    Kind.CLASS: "Напишите класс, можно с уровнем: «плут» или «плут 2».",
    Kind.SKILL: "Напишите навык, можно несколько и с уровнями: «карманник 2, взлом».",
    Kind.ABILITY: "Напишите умение, можно несколько и с уровнями: «плавание, бег 2».",
    Kind.PERK: "Напишите перк, можно с бонусом и пояснением: «Меткий +10 (стрельба)».",
    Kind.MALUS: "Напишите малус, можно со штрафом: «боится темноты -10».",
}
_CLASS_ONLY = "Напишите класс, например «плут». Уровень теперь меняет только мастер."
USUAL_LEVELS = range(1, 7)
_MODIFIERS = (0, 5, 10, 15, 20, 30)


def editor(call: Call[Campaign], character: int) -> Ask:
    own_actor(call, character)
    stage, ref = call.stage, f"#{character}"
    sheet = stage.state.sheet(character)
    buttons = []
    if not (sheet.class_name and stage.state.plot_started):
        buttons.append(Button("Класс", f"edit {ref} {Kind.CLASS}"))
    if call.is_gm or not stage.game.character(character).has_rolled:
        buttons.append(Button("Уровень", f"edit {ref} level"))
        buttons += (Button(f"+ {KINDS.title(k)}", f"edit {ref} {k}") for k in LIST_TITLES)
        if sheet.traits:
            buttons.append(Button("Изменить или убрать черту", f"edit {ref} traits"))
    if not buttons:
        raise SheetLocked(character)
    shown = () if stage.veiled(character) else sheet_lines(stage, character)
    return Ask(lines(dotted(stage.title(character), "что меняем?"), *shown), keyboard(buttons, 2))


@button_verb("edit")
def edit(call: Call[Campaign]) -> Result:
    character = own_actor(call, call.words().need_name(call.cast()))
    part, ref = call.args.partition(" ")[2], f"#{character}"
    name = call.stage.title(character)
    if part in tuple(Kind):
        return prompt_for(call, character, Kind(part))
    if part == "level":
        levels = (Button(str(level), f"write {ref} уровень {level}") for level in USUAL_LEVELS)
        return Ask(dotted(name, "какой уровень класса?"), keyboard(levels))
    if part == "traits" and (traits := call.stage.state.sheet(character).traits):
        options = (
            Button(shortened(capitalized(trait.name)), f"edit {ref} {trait.key}")
            for trait in traits
        )
        return Ask(dotted(name, "какую черту?"), keyboard(options, 2))
    if trait := call.stage.state.sheet(character).find(part):
        return trait_menu(call, character, trait)
    return editor(call, character)


def prompt_for(call: Call[Campaign], character: int, kind: Kind) -> Prompt:
    class_only = not call.is_gm and call.stage.game.character(character).has_rolled
    text = lines(call.stage.title(character), _CLASS_ONLY if class_only else _PROMPTS[kind])
    return Prompt(text, f"write #{character} {KINDS.title(kind)}:")


def trait_menu(call: Call[Campaign], character: int, trait: Trait) -> Ask:
    sign = -1 if trait.kind is Kind.MALUS else 1
    values = USUAL_LEVELS if trait.kind.gives_rerolls else [sign * each for each in _MODIFIERS]
    label = str if trait.kind.gives_rerolls else signed
    options = (Button(label(each), f"settrait #{character} {each} {trait.key}") for each in values)
    remove = Button("Убрать", f"settrait #{character} none {trait.key}", "danger")
    text = dotted(call.stage.title(character), f"{kind_word(trait.kind)} {trait_text(trait)}")
    return Ask(text, (*keyboard(options), (remove,)))


@button_verb("settrait")
def set_trait(call: Call[Campaign]) -> Result:
    character = call.words().need_name(call.cast())
    value, key = call.button_args(r"\S+ (none|-?[0-9]{1,4}) (.+)")
    if not (trait := call.stage.state.sheet(character).find(key)):
        raise Invalid("На листе этого больше нет.")
    if value == "none":
        return EditSheet(character, Draft(removed=(trait.key,)))
    return EditSheet(character, Draft(traits=(replace(trait, value=int(value)),)))


@button_verb("write")
def write(call: Call[Campaign]) -> Result:
    character = call.words().need_name(call.cast())
    # An answer of several lines is one list, under the label that the prompt gave it.
    pasted = read_sheet(
        call.args.partition(" ")[2].replace(": ", ":\n", 1),
        named=False,
        glossary=call.stage.glossary,
    )
    return FORM.noting_unread(EditSheet(character, pasted.draft), pasted)
