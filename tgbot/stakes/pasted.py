"""The fields of a sheet in «Ставки», and what a form says of them."""

import re
from dataclasses import replace
from functools import lru_cache

from domain.stakes.sheets import Draft, EditSheet, WriteSheets
from domain.stakes.state import LARGEST_TRACK, Gauge, Kind, Track, Trait
from tgbot.game.glossary import BOOK, Glossary
from tgbot.game.sheets import Pasted, SheetForm
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.forms.fields import Field, Fields, Holds
from tgbot.parsing.forms.form import Fact, Form
from tgbot.parsing.forms.naming import Naming
from tgbot.parsing.forms.reader import read_form
from tgbot.stakes.traits import checked_level, read_trait
from tgbot.stakes.vocabulary import GAUGE_NAMES, KIND_NAMES

_LEVEL = "level"
_POOL = re.compile(r"пул\W*+(?:[0-9]++ ?/ ?)?([0-9]{1,2})", re.IGNORECASE)


@lru_cache(maxsize=256)
def _fields(glossary: Glossary) -> Fields:
    return Fields(
        Field(Kind.CLASS, KIND_NAMES[Kind.CLASS], Holds.TEXT, follows_name=True),
        *(
            Field(kind, names, Holds.LIST, signed=kind is Kind.PERK)
            for kind, names in KIND_NAMES.items()
            if kind != Kind.CLASS
        ),
        Field(_LEVEL, ("Уровень", "уровень класса", "ур", "лвл", "lvl", "level"), Holds.NUMBER),
        *(
            Field(gauge, glossary.spellings(gauge, names), Holds.NUMBER)
            for gauge, names in GAUGE_NAMES.items()
        ),
        titles=("ставки", "ставок", "система", "системе", "черты"),
    )


def read_sheet(
    text: str, *, named: bool = True, naming: Naming = Naming.NEEDED, glossary: Glossary = BOOK
) -> Pasted[Draft]:
    """With `named` off, the text describes a character who has been named already."""
    form = read_form(text, _fields(glossary), naming if named else Naming.ABSENT)
    draft = Draft()
    for fact, before in zip(form.facts, [None, *form.facts], strict=False):
        if isinstance(fact.key, Gauge):
            draft = _with_track(draft, fact)
        elif fact.key == _LEVEL:
            draft = _with_level(draft, fact, before if fact.follows or draft.level else None, form)
        elif pool := _POOL.fullmatch(fact.text):  # It is as large as the level.
            draft = replace(draft, level=int(pool[1]) if draft.level is None else draft.level)
        elif not (trait := read_trait(fact.key, fact.value, fact.text)):
            form.unread.append(fact.text)
        elif trait.kind is Kind.CLASS:
            draft = _with_class(draft, trait, fact, form)
        else:
            trait = replace(trait, value=trait.value or int(trait.kind.gives_rerolls))
            draft = _with_trait(draft, trait, fact)
    return Pasted.of(form, draft)


FORM = SheetForm(
    lambda text, naming, _, glossary: read_sheet(text, naming=naming, glossary=glossary),
    Draft(),
    WriteSheets,
    EditSheet,
    hint="Начните строку со слова «класс», «навыки», «умения», «перки» или «малусы».",
)


def _with_track(draft: Draft, fact: Fact) -> Draft:
    track = Track(fact.value, fact.value if fact.maximum is None else fact.maximum)
    if not (0 <= track.current <= track.greatest and 0 < track.greatest <= LARGEST_TRACK):
        raise Invalid(f"{quote(fact.text)}: нужно число от 1 до {LARGEST_TRACK} или пара: 6/10.")
    if draft.tracks.get(fact.key, track) != track:
        raise Invalid(f"{quote(fact.text)}: выше в анкете стоит другое число.")
    return replace(draft, tracks=draft.tracks | {fact.key: track})


def _with_level(draft: Draft, fact: Fact, before: Fact | None, form: Form) -> Draft:
    """In «карманник, ур. 2» it is the skill's; so too on the next line, once the class has one."""
    of_a_skill = before and before.key in (Kind.SKILL, Kind.ABILITY) and draft.traits
    if before and of_a_skill and not re.search("[0-9]", before.value):
        level = checked_level(fact.text, fact.value, lowest=1)
        return replace(draft, traits=(*draft.traits[:-1], replace(draft.traits[-1], value=level)))
    if draft.level not in (None, fact.value):
        form.unread.append(fact.text)
        return draft
    return replace(draft, level=checked_level(fact.text, fact.value, lowest=0))


def _with_class(draft: Draft, trait: Trait, fact: Fact, form: Form) -> Draft:
    if draft.class_name:
        form.unread.append(fact.text)
        return draft
    form.description += [fact.text] * bool(trait.note)
    has_level = trait.value or fact.value.endswith(" 0")
    return replace(draft, class_name=trait.name, level=trait.value if has_level else draft.level)


def _with_trait(draft: Draft, trait: Trait, fact: Fact) -> Draft:
    earlier = next((each for each in draft.traits if each.key == trait.key), trait)
    if replace(earlier, name=trait.name) != trait:
        raise Invalid(
            f"{quote(fact.text)}: {quote(earlier.name)} уже есть выше в анкете, и там записано "
            "иначе. Оставьте что-то одно."
        )
    others = (each for each in draft.traits if each.key != trait.key)
    return replace(draft, traits=(*others, trait))
