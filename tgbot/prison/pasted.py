"""The fields of a prison sheet, and what a form says of them."""

from dataclasses import replace
from functools import lru_cache

from domain.prison.sheets import STAT_LIMIT, Entries
from domain.prison.state import Caste, Stat
from tgbot.game.glossary import BOOK, Glossary
from tgbot.game.russian import signed
from tgbot.game.sheets import Pasted
from tgbot.parsing.errors import Invalid
from tgbot.parsing.forms.fields import Field, Fields, Holds
from tgbot.parsing.forms.naming import Naming
from tgbot.parsing.forms.reader import read_form
from tgbot.prison.vocabulary import CASTES, COLLABORATION, STAT_NAMES, STATS

_CASTE, _AUTHORITY, _COLLABORATOR = "caste", "authority", "collaborator"
_TRACKS = ("Здоровье", "Морозко", "Западло", "Нарушение режима", "режим")


@lru_cache(maxsize=256)
def _fields(glossary: Glossary) -> Fields:
    spellings = glossary.spellings
    return Fields(
        *(Field(stat, spellings(stat, names), Holds.NUMBER) for stat, names in STAT_NAMES.items()),
        Field(_CASTE, ("Каста", "масть"), Holds.CHOICE, glossary.of(CASTES)),
        Field(_AUTHORITY, spellings(_AUTHORITY, ("Авторитет", "авт")), Holds.NUMBER),
        Field(_COLLABORATOR, (), Holds.CHOICE, COLLABORATION),
        titles=("Тюрячка", "Тюрячки", "Тюрячку"),
        printed=(
            *_TRACKS,
            *glossary.named_in(_TRACKS),
            *("Состояние", "Оружие", "В запасе", "Спрятано"),
        ),
    )


def read_sheet(
    text: str, naming: Naming = Naming.NEEDED, by_gm: bool = False, glossary: Glossary = BOOK
) -> Pasted[Entries]:
    form, entries = read_form(text, _fields(glossary), naming), Entries()
    for fact in form.facts:
        if isinstance(fact.key, Stat):
            entries = _with_stat(entries, fact.key, fact.value, glossary)
        elif fact.key == _CASTE:
            entries = _with_caste(entries, fact.value, glossary)
        elif by_gm:
            entries = replace(entries, **{fact.key: fact.value})
        elif fact.key == _COLLABORATOR:
            form.description.append(fact.text)
        elif fact.value:
            form.printed.append(fact.text)
    return Pasted.of(form, entries)


def _with_stat(entries: Entries, stat: Stat, number: int, glossary: Glossary) -> Entries:
    title = glossary.of(STATS).title(stat)
    if abs(number) > STAT_LIMIT:
        raise Invalid(f"{title}: можно от −{STAT_LIMIT} до +{STAT_LIMIT}.")
    if (earlier := entries.stats.get(stat, number)) != number:
        raise Invalid(f"{title} встречается дважды: {signed(earlier)} и {signed(number)}.")
    return replace(entries, stats={**entries.stats, stat: number})


def _with_caste(entries: Entries, caste: Caste, glossary: Glossary) -> Entries:
    if (earlier := entries.caste or caste) is not caste:
        title = glossary.of(CASTES).title
        raise Invalid(f"Каста указана дважды: {title(earlier)} и {title(caste)}.")
    return replace(entries, caste=caste)
