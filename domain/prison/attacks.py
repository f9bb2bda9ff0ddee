"""One attack: a roll to hit and, up close, a roll for damage."""

from collections.abc import Iterable
from dataclasses import replace

from domain.game.events import CharacterEvent
from domain.game.roll import Roll, Term
from domain.game.turn import GmCommand, Turn
from domain.prison.contests import oppose
from domain.prison.fights import retire_if_down
from domain.prison.health import hurt
from domain.prison.holds import InHold
from domain.prison.house_rules import Rule
from domain.prison.rolling import (
    STANDARD,
    WEAPON,
    AimedAtSelf,
    Purpose,
    cast,
    passed,
    require_conscious,
    with_sheet,
)
from domain.prison.state import Prison, Stat, Weapon, WeaponKind, able_key
from domain.prison.weapons import ARMS, WeaponDrawn, WeaponDropped

_FISTS = Weapon("")

# The stat of each roll in a fight.
_STATS = {
    Purpose.HIT: Stat.AGILITY,
    Purpose.DODGE: Stat.AGILITY,
    Purpose.DAMAGE: Stat.STRENGTH,
    Purpose.SOAK: Stat.TOUGHNESS,
    Purpose.FLEE: Stat.WITS,
    Purpose.CHASE: Stat.WITS,
    Purpose.GRAPPLE: Stat.STRENGTH,
    Purpose.SLIP: Stat.AGILITY,
    Purpose.DISARM: Stat.AGILITY,
    Purpose.KEEP: Stat.AGILITY,
}
_RESISTED_BY = {
    Purpose.HIT: Purpose.DODGE,
    Purpose.DAMAGE: Purpose.SOAK,
    Purpose.FLEE: Purpose.CHASE,
    Purpose.GRAPPLE: Purpose.SLIP,
    Purpose.DISARM: Purpose.KEEP,
}


class AttackMade(CharacterEvent):
    """Follows its rolls. The wound, if any, is an event of its own."""

    target: int
    weapon: str  # Empty for fists.
    landed: bool
    extra: bool = False  # Earned by foiling a flight.
    reason: str = ""

    def involves(self) -> Iterable[int]:
        return (self.character, self.target)

    def needs(self) -> Iterable[str]:
        yield able_key(self.character)
        if self.weapon:
            yield f"{ARMS}:{self.character}"


def _terms(turn: Turn[Prison], purpose: Purpose, who: int, target: int, *terms: Term) -> Roll:
    declared = Roll(trait=_STATS[purpose], purpose=purpose, terms=terms, target=str(target))
    return with_sheet(turn.world, who, declared)


def overcome(
    turn: Turn[Prison], purpose: Purpose, who: int, target: int, *terms: Term
) -> Roll | None:
    """An opposed roll in a fight. Gives the mover's roll, if the move worked."""
    move = _terms(turn, purpose, who, target, *terms)
    return oppose(turn, move, _terms(turn, _RESISTED_BY[purpose], target, who), can_fumble=True)


def _succeeds(turn: Turn[Prison], purpose: Purpose, who: int, target: int, weapon: Weapon) -> bool:
    modifier = weapon.to_hit if purpose is Purpose.HIT else weapon.to_damage
    terms = [Term(WEAPON, modifier, weapon.name)] if modifier else []
    if turn.house_rule(Rule.OPPOSED_ATTACKS) and not turn.state.sheet(target).helpless:
        return overcome(turn, purpose, who, target, *terms) is not None
    roll = _terms(turn, purpose, who, target, *terms)
    return passed(cast(turn, replace(roll, threshold=STANDARD)))


def _wield(turn: Turn[Prison], who: int) -> Weapon:
    if not turn.state.in_hand(who) and (stash := turn.state.stashes.get(who)):
        turn.emit(WeaponDrawn(who, stash[-1]))
    return turn.state.in_hand(who) or _FISTS


def strike(
    turn: Turn[Prison],
    who: int,
    target: int,
    *,
    bare_handed: bool = False,
    extra: bool = False,
    reason: str = "",
) -> int:
    """Roll an attack and give its damage, which is the caller's to deal."""
    weapon = _FISTS if bare_handed else _wield(turn, who)
    landed = _succeeds(turn, Purpose.HIT, who, target, weapon)
    if landed and weapon.kind is WeaponKind.CONTACT:
        landed = _succeeds(turn, Purpose.DAMAGE, who, target, weapon)
    turn.emit(AttackMade(who, target, weapon.name, landed, extra, reason))
    if weapon.kind is WeaponKind.THROWN:
        turn.emit(WeaponDropped(who, weapon, turn.scene))
    # An imported player's log has lost a hidden weapon's numbers.
    return (weapon.damage or 1) if landed else 0


class Attack(GmCommand):
    """One-sided: an ambush, or a blow at the helpless."""

    character: int
    target: int
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        require_conscious(turn, self.character)
        if turn.living(self.target).id == self.character:
            raise AimedAtSelf
        if self.character in turn.state.holds.values():
            raise InHold(self.character)
        if damage := strike(turn, self.character, self.target, reason=self.reason):
            hurt(turn, self.target, damage)
            retire_if_down(turn, self.target)
