"""The words that players use for stakes, traits and tracks."""

from collections import Counter
from functools import lru_cache

from domain.game.state import name_key
from domain.stakes.state import Gauge, Kind, Stake, Trait
from tgbot.game.glossary import BookTerm, Glossary
from tgbot.parsing.vocabulary import Vocabulary

STAKES = Vocabulary(
    {
        Stake.SMALL: (
            "Малая",
            "маленькая",
            "мелкая",
            "небольшая",
            "по мелочи",
            "по-малому",
            "small",
        ),
        Stake.BIG: ("Большая", "крупная", "по-крупному", "по-большому", "big"),
        Stake.ALL_IN: (
            "Олл-ин",
            "ол-ин",
            "алл-ин",
            "ал-ин",
            "ва-банк",
            "all-in",
            "на все",
            "всё или ничего",
        ),
    }
)

KIND_NAMES = {
    Kind.CLASS: ("Класс", "класс персонажа", "класс и уровень", "пул", "class"),
    Kind.SKILL: ("Навык", "классовые навыки", "навыки класса", "скилл", "skill", "skills"),
    Kind.ABILITY: ("Умение", "общие умения", "способности", "ability", "abilities"),
    Kind.PERK: ("Перк", "бонусы", "преимущества", "достоинства", "perk", "perks"),
    Kind.MALUS: ("Малус", "недостатки", "недостаток", "слабости", "изъяны", "malus"),
}
KINDS = Vocabulary(KIND_NAMES, prefixes=False)

GAUGE_NAMES = {
    Gauge.VITALITY: ("Жизненная сила", "жс", "жизнь", "здоровье", "хп", "hp", "vitality"),
    Gauge.SANITY: ("Психическая стойкость", "пс", "психика", "рассудок", "sanity"),
}
GAUGES = Vocabulary(GAUGE_NAMES)

TERMS = {
    Gauge.VITALITY.value: BookTerm(GAUGE_NAMES[Gauge.VITALITY], "vitality", short="жс"),
    Gauge.SANITY.value: BookTerm(
        (*GAUGE_NAMES[Gauge.SANITY], "стойкость"), "sanity", short="стойкость"
    ),
}
KEYWORDS = (STAKES, KINDS)


class _Names(Vocabulary[str]):
    confirms_typos = True  # A wrong guess would cast a die.


@lru_cache(maxsize=256)
def trait_names(traits: tuple[Trait, ...], guesses: bool = True) -> Vocabulary[str]:
    """Traits' keys by their names. «Навык бег» tells it from an ability of the same name."""
    namesakes = Counter(name_key(trait.name) for trait in set(traits))
    spellings = {}
    for trait in traits:
        names = [trait.name, f"{KINDS.title(trait.kind)} {trait.name}"]
        if namesakes[name_key(trait.name)] > 1:
            names.reverse()
        if guesses:  # Any word of a long name may stand for it.
            names += (word for word in trait.name.split() if len(word) > 3)
        spellings[trait.key] = names
    return _Names(spellings, prefixes=guesses, typos=guesses)


@lru_cache(maxsize=256)
def number_names(traits: tuple[Trait, ...], glossary: Glossary) -> Vocabulary[str]:
    """The numbers of a sheet, as dice name them."""
    return Vocabulary(
        {
            Kind.CLASS.value: ("Класс", "уровень"),
            **{
                gauge.value: glossary.spellings(gauge, names)
                for gauge, names in GAUGE_NAMES.items()
            },
            **{t.number_key: (t.name, f"{KINDS.title(t.kind)} {t.name}") for t in traits},
        }
    )
