"""Who is at the table: making, claiming, renaming, death and revival."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from enum import StrEnum
from hashlib import sha256
from typing import Any

from domain.game import limits
from domain.game.deadlines import resume_deadline
from domain.game.events import CharacterEvent, character_key
from domain.game.macros import inherited
from domain.game.refusals import Refusal, Retired, StillOffStage, TooMany
from domain.game.requests import drop_from_requests
from domain.game.state import Character, Deadline, Ledger, World, name_key
from domain.game.turn import Command, GmCommand, Turn, require_length
from domain.game.value import put

# Ids from here on are scattered, not counted, so that they betray nobody off stage.
_PREPARED_IDS = 1_000_000


def seat_keys(*members: int | None) -> list[str]:
    return [f"seat:{member}" for member in members if member is not None]


def _names(*names: str, off_stage: bool = False) -> list[str]:
    kind = "name:off stage" if off_stage else "name"
    return [f"{kind}:{name_key(name)}" for name in names]


class CharacterCreated(CharacterEvent):
    name: str
    owner: int | None = None
    npc: bool = False
    hidden: bool = False

    @property
    def made(self) -> Character:
        return Character(self.character, self.name, self.owner, self.npc, self.hidden)

    def apply(self, world: World[Any]) -> World[Any]:
        return world.with_character(self.made)

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, cast=put(ledger.cast, self.character, self.made))

    def changes(self) -> Iterable[str]:
        return [character_key(self.character), *_names(self.name), *seat_keys(self.owner)]


class CharacterPrepared(CharacterCreated):
    @property
    def made(self) -> Character:
        return replace(super().made, off_stage=True)

    def changes(self) -> Iterable[str]:
        return [character_key(self.character), *_names(self.name, off_stage=True)]


class CharacterRenamed(CharacterEvent):
    before: str
    after: str
    off_stage: bool = False

    def apply(self, world: World[Any]) -> World[Any]:
        return world.with_character(replace(world.characters[self.character], name=self.after))

    def changes(self) -> Iterable[str]:
        return _names(self.before, self.after, off_stage=self.off_stage)


class OwnerChanged(CharacterEvent):
    before: int | None
    after: int | None

    def apply(self, world: World[Any]) -> World[Any]:
        character = world.characters[self.character]
        world = inherited(world, self.character, self.after)
        return world.with_character(replace(character, owner=self.after, former_owner=None))

    def changes(self) -> Iterable[str]:
        return [f"owner:{self.character}", *seat_keys(self.before, self.after)]


class CharacterUnveiled(CharacterEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return world.with_character(replace(world.characters[self.character], hidden=False))


class CharacterDied(CharacterEvent):
    owner: int | None
    reason: str = ""
    game_time: timedelta | None = None

    def apply(self, world: World[Any]) -> World[Any]:
        dead = replace(world.characters[self.character], alive=False)
        return world.with_character(dead).halting(self.character, self.game_time)

    def changes(self) -> Iterable[str]:
        return [character_key(self.character), *seat_keys(self.owner)]


class CharacterRevived(CharacterEvent):
    owner: int | None  # None too if its player has made another since.
    reason: str = ""
    still_open: tuple[str, ...] = ()  # To a rescue: passed deadlines with no part in the death.

    def apply(self, world: World[Any]) -> World[Any]:
        who = self.character
        passed = {
            k: d for k, d in world.passed.items() if d.character != who or k in self.still_open
        }
        halted = {k: h for k, h in world.halted.items() if h.deadline.character != who}
        back = replace(world.characters[who], alive=True, owner=self.owner)
        return replace(world.with_character(back), passed=passed, halted=halted)

    def changes(self) -> Iterable[str]:
        return [character_key(self.character), *seat_keys(self.owner)]


class ChoiceOffered(CharacterEvent):
    """To the player of a revived character, who has made another since."""

    member: int
    successor: int

    def apply(self, world: World[Any]) -> World[Any]:
        revived = world.characters[self.character]
        return world.with_character(replace(revived, former_owner=self.member))


class NameTaken(Refusal):
    character: int


class AlreadyPlaying(Refusal):
    character: int


class SheetLocked(Refusal):
    character: int


class NotClaimable(Refusal):
    character: int


class NotDead(Refusal):
    character: int


class Role(StrEnum):
    PLAYER = "player"  # A GM's is prepared for a player to claim.
    NPC = "npc"
    HIDDEN_NPC = "hidden_npc"


def open_sheet(turn: Turn[Any], name: str, role: Role, *, locks: bool = True) -> Character:
    """The character that a sheet under this name describes: made, claimed or renamed as needed.

    With `locks` off, its player may go on after the first roll.
    """
    require_length("name", name, limits.NAME)
    if role is not Role.PLAYER:
        turn.require_gm()
    if turn.off_stage:
        return _open_off_stage(turn, name)
    namesake = turn.world.named(name)
    if namesake and (not namesake.in_play or (role is not Role.PLAYER and not namesake.npc)):
        raise NameTaken(namesake.id)
    if turn.by_gm:
        return namesake or _create(turn, name, role, owner=None)
    own = turn.world.played_by(turn.by.member)
    if namesake is None and turn.world.has_seat_for(turn.by.member):
        return _create(turn, name, role, turn.by.member)
    if namesake is None and own is not None:
        if own.has_rolled or len(turn.world.all_played_by(turn.by.member)) > 1:
            raise AlreadyPlaying(own.id)
        Rename(own.id, name).decide(turn)
    elif namesake is not None and namesake.owner != turn.by.member:
        if not namesake.claimable:
            raise NameTaken(namesake.id)
        Claim(namesake.id).decide(turn)
    character = turn.world.named(name)
    assert character is not None
    return editable(turn, character.id) if locks else character


def editable(turn: Turn[Any], id: int) -> Character:
    """A sheet is its player's until the first roll, and the GM's after."""
    character = turn.controlled(id)
    if character.has_rolled and not turn.by_gm:
        raise SheetLocked(id)
    return character


def require_seat(world: World[Any], member: int | None) -> None:
    if (own := world.played_by(member)) and not world.has_seat_for(member):
        raise AlreadyPlaying(own.id)


def require_room(turn: Turn[Any], *, off_stage: bool) -> None:
    """Those off stage are counted apart, so that the limit betrays none."""
    if sum(c.off_stage == off_stage for c in turn.world.characters.values()) >= limits.CHARACTERS:
        raise TooMany("characters", limits.CHARACTERS)


def _open_off_stage(turn: Turn[Any], name: str) -> Character:
    if prepared := turn.world.named(name, off_stage=True):
        return turn.living(prepared.id)
    if namesake := turn.world.named(name):
        raise NameTaken(namesake.id)
    require_room(turn, off_stage=True)
    id = _prepared_id(turn, name)
    turn.emit(CharacterPrepared(id, name, npc=True, hidden=True))
    return turn.character(id)


def _prepared_id(turn: Turn[Any], name: str) -> int:
    """Salted with a moment that no player knows, or it would confirm a guess at his first name."""
    digest = sha256(f"{turn.now.isoformat()} {name}".encode()).digest()
    id = _PREPARED_IDS + int.from_bytes(digest) % _PREPARED_IDS
    while id in turn.ledger.cast:
        id += 1
    return id


def _create(turn: Turn[Any], name: str, role: Role, owner: int | None) -> Character:
    require_room(turn, off_stage=False)
    id = sum(known < _PREPARED_IDS for known in turn.ledger.cast) + 1
    turn.emit(CharacterCreated(id, name, owner, role is not Role.PLAYER, role is Role.HIDDEN_NPC))
    return turn.character(id)


def die(turn: Turn[Any], id: int, reason: str = "", at: timedelta | None = None) -> None:
    """`at` is the game time of a death that fell within a skip."""
    game_time = turn.game_time if at is None else at
    turn.emit(CharacterDied(id, turn.living(id).owner, reason, game_time))
    drop_from_requests(turn, id)
    turn.system.on_death(turn, id)


def bring_back(
    turn: Turn[Any], id: int, reason: str = "", rescued_from: Deadline | None = None
) -> None:
    """Back to life, with the deadlines that death stopped going on from where they were."""
    world, owner = turn.world, turn.character(id).owner
    if turn.character(id).retired:
        raise Retired(id)
    passed = [each for each in world.passed.values() if each.character == id]
    fatal = [each for each in passed if turn.system.led_to_death(world, each)]
    still_open = tuple(each.key for each in passed if each not in fatal)
    turn.emit(
        CharacterRevived(id, owner if world.has_seat_for(owner) else None, reason, still_open)
    )
    # An old log gives no time of death, but a deadline that caused it does.
    fell_due = max((each.due for each in (*fatal, rescued_from) if each), default=None)
    for halted in world.halted.values():
        if halted.deadline.character == id:
            resume_deadline(turn, halted.deadline, fell_due if halted.at is None else halted.at)


def offer_choice(turn: Turn[Any], revived: Character) -> None:
    """`revived` is as it was while dead, and so still has its player."""
    successor = turn.world.played_by(revived.owner)
    if revived.owner is not None and successor and turn.character(revived.id).owner is None:
        turn.emit(ChoiceOffered(revived.id, revived.owner, successor.id))


class Rename(Command):
    is_play = False

    character: int
    name: str

    def decide(self, turn: Turn[Any]) -> None:
        require_length("name", self.name, limits.NAME)
        character = editable(turn, self.character)
        namesake = turn.world.named(self.name, off_stage=character.off_stage)
        if namesake and namesake.id != self.character:
            raise NameTaken(namesake.id)
        if character.name != self.name:
            turn.emit(
                CharacterRenamed(character.id, character.name, self.name, character.off_stage)
            )


class Claim(Command):
    is_play = False

    character: int

    def decide(self, turn: Turn[Any]) -> None:
        if not turn.living(self.character).claimable:
            raise NotClaimable(self.character)
        require_seat(turn.world, turn.by.member)
        turn.emit(OwnerChanged(self.character, None, turn.by.member))


class GiveUp(Command):
    """Leave a character for someone else to claim."""

    is_play = False

    character: int

    def decide(self, turn: Turn[Any]) -> None:
        owner = turn.owned(turn.living(self.character).id).owner
        if owner is not None:
            turn.emit(OwnerChanged(self.character, owner, None))


class Unveil(GmCommand):
    character: int

    def decide(self, turn: Turn[Any]) -> None:
        character = turn.character(self.character)
        if character.off_stage:
            raise StillOffStage((character.id,))
        if character.hidden:
            turn.emit(CharacterUnveiled(self.character))


class Kill(GmCommand):
    character: int
    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        die(turn, self.character, self.reason)


class Revive(GmCommand):
    character: int
    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        character = turn.character(self.character)
        if character.alive:
            raise NotDead(self.character)
        bring_back(turn, self.character, self.reason)
        turn.system.on_revival(turn, self.character)
        offer_choice(turn, character)
