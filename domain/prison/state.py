"""The prison's part of the world: sheets, weapons, fights and open challenges."""

from dataclasses import field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from domain.challenges import Challenge as Challenge
from domain.game.state import World
from domain.game.value import Value, put

WORST = -3  # Of health and of cold: the character is helpless.
SEVERE = -2
LAST_STRIKE = 3  # Of западло and of режим.


class Stat(StrEnum):
    STRENGTH = "strength"  # Силище
    AGILITY = "agility"  # Пронырливость
    TOUGHNESS = "toughness"  # Крепкотелость
    CUNNING = "cunning"  # Хитрожопость
    CRED = "cred"  # Приблатнённость
    WITS = "wits"  # Башковитость


class Caste(StrEnum):
    BOSSES = "bosses"  # авторитеты
    WORKERS = "workers"
    OUTCASTS = "outcasts"
    ACTIVISTS = "activists"
    GUARDS = "guards"
    ADMINISTRATION = "administration"

    @property
    def is_staff(self) -> bool:
        return self in (Caste.GUARDS, Caste.ADMINISTRATION)


class Offence(StrEnum):
    ZAPADLO = "zapadlo"
    REGIME = "regime"


class Sheet(Value):
    stats: dict[Stat, int] = field(default_factory=dict)
    caste: Caste = Caste.WORKERS
    collaborator: bool = False
    authority: int = 0
    health: int = 0
    cold: int = 0
    zapadlo: int = 0
    regime: int = 0
    in_cell: bool = False

    def stat(self, stat: Stat) -> int:
        return self.stats.get(stat, 0)

    def strikes(self, offence: Offence) -> int:
        return self.zapadlo if offence is Offence.ZAPADLO else self.regime

    @property
    def helpless(self) -> bool:
        return WORST in (self.health, self.cold)

    def veiled(self) -> "Sheet":
        return Sheet(caste=self.caste, collaborator=self.collaborator, in_cell=self.in_cell)


class WeaponKind(StrEnum):
    CONTACT = "contact"
    FIREARM = "firearm"
    THROWN = "thrown"


class Weapon(Value):
    name: str
    kind: WeaponKind = WeaponKind.CONTACT
    damage: int | None = 1  # None once veiled.
    to_hit: int = 0
    to_damage: int = 0
    note: str = ""

    def veiled(self) -> "Weapon":
        return Weapon(self.name, self.kind, damage=None)


class Move(StrEnum):
    ATTACK = "attack"
    FLEE = "flee"
    GRAPPLE = "grapple"
    DISARM = "disarm"
    PICK_UP = "pick_up"
    WAIT = "wait"

    @property
    def is_aimed(self) -> bool:
        return self in (Move.ATTACK, Move.GRAPPLE, Move.DISARM)


class Pick(Value):
    move: Move
    target: int | None = None
    weapon: str = ""  # The name of what is picked up.
    skipped: bool = False  # The GM would not wait: nobody chose it, so it is never repeated.


Sides = tuple[tuple[int, ...], ...]


def arranged(fighters: tuple[int, ...], sides: Sides) -> Sides:
    """The sides of just these fighters, in their order. Whoever is on none stands alone."""
    side_of = {who: side for side in sides for who in side}
    each_ones = (
        tuple(other for other in fighters if other in side_of.get(who, (who,))) for who in fighters
    )
    return tuple(dict.fromkeys(each_ones))


class Opening(Value):
    """A fight as its round began. The round's buttons come from it, and so never move."""

    sides: Sides
    floor: tuple[str, ...] = ()  # Weapons' names, the last dropped first.
    armed: tuple[int, ...] = ()
    holds: tuple[tuple[int, int], ...] = ()
    limping: tuple[int, ...] = ()  # Players' characters that only the GM can let flee.
    wounded: tuple[int, ...] | None = None  # In the round before, if that is known.


class LastTap(Value):
    """The tap that completed a round."""

    member: int | None
    pick: Pick
    at: datetime


class Fight(Value):
    """Whoever falls or flees leaves it, so every fighter is a target."""

    id: int
    scene: int
    fighters: tuple[int, ...]
    round: int = 1
    picks: dict[int, Pick | None] = field(default_factory=dict)  # None: made, but not shown.
    last_picks: dict[int, Pick] = field(default_factory=dict)
    may_not_grapple: tuple[int, ...] = ()
    alliances: Sides = ()  # As last recorded, so with those who have left since.
    until_wound: bool = False  # Once this round's picks are in, they repeat.
    opening: Opening | None = None  # None in a round that an old log left open.
    last_tap: LastTap | None = None
    cast_of: str = ""  # The name of the scene, if «все» meant its cast and nobody has joined since.
    reason: str = ""

    @property
    def sides(self) -> Sides:
        return arranged(self.fighters, self.alliances)

    def allies(self, fighter: int) -> tuple[int, ...]:
        side = next((side for side in self.sides if fighter in side), ())
        return tuple(other for other in side if other != fighter)

    def enemies(self, fighter: int) -> tuple[int, ...]:
        allies = self.allies(fighter)
        return tuple(other for other in self.rivals(fighter) if other not in allies)

    def rivals(self, fighter: int) -> tuple[int, ...]:
        """All whom the fighter may aim at, allies too."""
        return tuple(other for other in self.fighters if other != fighter)


class Prison(Value):
    sheets: dict[int, Sheet] = field(default_factory=dict)
    arms: dict[int, tuple[Weapon, ...]] = field(default_factory=dict)  # The last is in hand.
    stashes: dict[int, tuple[Weapon, ...]] = field(default_factory=dict)  # Carried in secret.
    floors: dict[int, tuple[Weapon, ...]] = field(default_factory=dict)  # By scene.
    fights: dict[int, Fight] = field(default_factory=dict)
    holds: dict[int, int] = field(default_factory=dict)  # Who holds whom. They outlast a fight.
    challenges: dict[int, Challenge] = field(default_factory=dict)

    def sheet(self, character: int) -> Sheet:
        return self.sheets.get(character) or Sheet()

    def in_hand(self, character: int) -> Weapon | None:
        arms = self.arms.get(character)
        return arms[-1] if arms else None

    def fight_of(self, character: int) -> Fight | None:
        return next((fight for fight in self.fights.values() if character in fight.fighters), None)

    def in_hold(self, character: int) -> bool:
        return character in self.holds or character in self.holds.values()

    def free_to_act(self, fight: Fight) -> tuple[int, ...]:
        return tuple(fighter for fighter in fight.fighters if not self.in_hold(fighter))

    def yet_to_pick(self, fight: Fight) -> tuple[int, ...]:
        return tuple(fighter for fighter in self.free_to_act(fight) if fighter not in fight.picks)


def changed(world: World[Prison], **fields: Any) -> World[Prison]:
    return replace(world, system=replace(world.system, **fields))


def sheet_changed(world: World[Prison], character: int, **fields: Any) -> World[Prison]:
    sheet = replace(world.system.sheet(character), **fields)
    return changed(world, sheets=put(world.system.sheets, character, sheet))


def able_key(character: int) -> str:
    """Changed when a character falls, gets up, or enters or leaves a hold."""
    return f"able:{character}"
