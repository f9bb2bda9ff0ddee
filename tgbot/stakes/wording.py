"""How stakes, traits and chances are written."""

from fractions import Fraction

from domain.stakes.state import Campaign, Kind, Stake, Track, Trait
from tgbot.game.cards import LABEL_WIDTH, shortened
from tgbot.game.russian import dotted, plural, signed
from tgbot.parsing.text import capitalized
from tgbot.stakes.vocabulary import KINDS

STAKE_TITLES = {Stake.SMALL: "Малая ставка", Stake.BIG: "Большая ставка", Stake.ALL_IN: "Олл-ин"}
LIST_TITLES = {
    Kind.SKILL: "Навыки",
    Kind.ABILITY: "Умения",
    Kind.PERK: "Перки",
    Kind.MALUS: "Малусы",
}


def percent(chance: Fraction) -> int:
    """Only a certainty is 100."""
    return 100 if chance == 1 else min(round(chance * 100), 99)


def rerolls_text(count: int) -> str:
    return plural(count, "переброс", "переброса", "перебросов")


def kind_word(kind: Kind) -> str:
    return KINDS.title(kind).lower()


def source_name(source: Trait) -> str:
    """The class, and whatever a hidden character used, go by their kind."""
    return capitalized(source.name) or KINDS.title(source.kind)


def trait_value(trait: Trait) -> str:
    if trait.kind.gives_rerolls:
        return str(trait.value)
    return signed(trait.value) if trait.value else ""


def trait_text(trait: Trait) -> str:
    """As it is typed: «Меткий +10 (стрельба)»."""
    return " ".join(
        filter(None, (trait.name, trait_value(trait), trait.note and f"({trait.note})"))
    )


def track_text(track: Track) -> str:
    return f"{track.current}/{track.greatest}"


def pool_text(campaign: Campaign, character: int) -> str:
    return f"{campaign.pool(character)}/{campaign.sheet(character).level}"


def chapter_text(number: int, title: str) -> str:
    return dotted(f"Глава {number}", title)


def modifier_label(name: str, value: int, mark: str = "") -> str:
    """For a button: a long name gives way to the number."""
    room = LABEL_WIDTH[1] - len(f"{mark}  {signed(value)}")
    return f"{mark} {shortened(capitalized(name), room)} {signed(value)}".strip()
