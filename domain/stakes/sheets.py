"""Writing a sheet: the class and its level, skills, abilities, perks and maluses."""

from collections.abc import Iterable
from dataclasses import field, replace

from domain.game import limits
from domain.game.characters import Role, editable, open_sheet
from domain.game.events import SheetEvent
from domain.game.refusals import OutOfRange, Refusal, TooMany
from domain.game.state import Character, World, name_key
from domain.game.turn import Command, Turn, require_length
from domain.game.writing import (
    NamingCommand,
    SheetCommand,
    SheetDraft,
    gms_keys,
    require_players_own,
)
from domain.stakes.state import (
    HIGHEST_LEVEL,
    MOST_TRAITS,
    Campaign,
    Gauge,
    Kind,
    Track,
    Trait,
    with_sheet,
)
from domain.stakes.tracks import set_track


class ClassChosen(SheetEvent):
    before: str
    after: str

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        sheet = world.system.sheet(self.character)
        return with_sheet(world, self.character, replace(sheet, class_name=self.after))

    def changes(self) -> Iterable[str]:
        return (f"class:{self.character}",)

    def needs(self) -> Iterable[str]:
        return ("plot",) if self.before else ()


class LevelChanged(SheetEvent):
    before: int
    after: int
    reason: str = ""

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        sheet = world.system.sheet(self.character)
        return with_sheet(world, self.character, replace(sheet, level=self.after))

    def changes(self) -> Iterable[str]:
        return (f"level:{self.character}",)


class TraitChanged(SheetEvent):
    before: Trait | None
    after: Trait | None

    @property
    def trait(self) -> Trait:
        trait = self.after or self.before
        assert trait is not None
        return trait

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        sheet = world.system.sheet(self.character)
        traits = {trait.key: trait for trait in sheet.traits} | {self.trait.key: self.after}
        kept = tuple(trait for trait in traits.values() if trait)
        return with_sheet(world, self.character, replace(sheet, traits=kept))

    def changes(self) -> Iterable[str]:
        yield f"trait:{self.character}:{self.trait.key}"
        if self.trait.value and not self.trait.kind.gives_rerolls:
            yield f"modifiers:{self.character}"

    def needs(self) -> Iterable[str]:
        return (f"class:{self.character}",) if self.trait.kind is Kind.SKILL else ()


class ClassLocked(Refusal):
    character: int


class WouldDropSkills(Refusal):
    """Not a no: the old class's skills would go, so the person is asked."""

    character: int


class NoSuchTrait(Refusal):
    character: int


class Draft(SheetDraft):
    """What to write on a sheet. Unless it is `whole`, whatever it does not mention stays."""

    class_name: str = ""
    level: int | None = None
    traits: tuple[Trait, ...] = ()
    removed: tuple[str, ...] = ()  # Traits' keys.
    tracks: dict[Gauge, Track] = field(default_factory=dict)
    may_drop_skills: bool = False


class WriteSheets(NamingCommand):
    """Make, claim or amend the characters of these names, all from one draft."""

    draft: Draft = Draft()
    role: Role = Role.PLAYER

    def decide(self, turn: Turn[Campaign]) -> None:
        for name in self.names:
            known = turn.ledger.cast
            character = open_sheet(turn, name, self.role, locks=False).id
            draft = self.draft
            if character not in known:
                full = {gauge: Track(*[turn.house_rule(gauge)] * 2) for gauge in Gauge}
                draft = replace(draft, tracks=full | draft.tracks)
            _write(turn, character, draft)


class EditSheet(SheetCommand):
    character: int
    draft: Draft

    def subject(self, world: World[Campaign], member: int | None) -> Character | None:
        return world.characters.get(self.character)

    def decide(self, turn: Turn[Campaign]) -> None:
        _write(turn, turn.controlled(self.character).id, self.draft)


class AmendSheet(EditSheet):
    gm_only = True


class ChangeLevel(Command):
    gm_only = True

    characters: tuple[int, ...]
    amount: int
    relative: bool = False
    reason: str = ""

    def decide(self, turn: Turn[Campaign]) -> None:
        for character in self.characters:
            before = turn.state.sheet(turn.living(character).id).level
            level = self.amount + (before if self.relative else 0)
            if turn.character(character).hidden:  # Any refusal would betray the level.
                level = max(0, min(level, HIGHEST_LEVEL))
                turn.emit(LevelChanged(character, before, level, self.reason))
            else:
                _set_level(turn, character, level, self.reason)


def _write(turn: Turn[Campaign], character: int, draft: Draft) -> None:
    reserved = gms_keys(turn, character)
    if draft.spares_gms:
        draft = _without(reserved, character, draft)
    _choose_class(turn, character, draft)
    # The class is all that a player may still change after the first roll.
    classed, start = turn.state.sheet(character), len(turn.events)
    if draft.whole:
        named = {trait.key for trait in draft.traits}
        gone = (trait.key for trait in classed.traits if trait.key not in named)
        removed = tuple(key for key in gone if f"trait:{character}:{key}" not in reserved)
        is_fresh = not (turn.character(character).has_rolled or f"level:{character}" in reserved)
        starts_over = is_fresh and draft.class_name and draft.level is None
        draft = replace(draft, removed=removed, level=1 if starts_over else draft.level)
    if draft.level is not None:
        _set_level(turn, character, draft.level)
    for key in draft.removed:
        if not (trait := turn.state.sheet(character).find(key)):
            raise NoSuchTrait(character)
        turn.emit(TraitChanged(character, trait, None))
    for trait in draft.traits:
        _set_trait(turn, character, trait, keeps_note=not draft.whole)
    for gauge, track in draft.tracks.items():
        set_track(turn, character, gauge, track, in_play=False)
    if turn.state.sheet(character) != classed:
        editable(turn, character)
        # An event's first key is its own: all perks share the second.
        require_players_own(turn, character, turn.events[start:], lambda e: [*e.changes()][:1])


def _without(keys: set[str], character: int, draft: Draft) -> Draft:
    return replace(
        draft,
        level=None if f"level:{character}" in keys else draft.level,
        traits=tuple(each for each in draft.traits if f"trait:{character}:{each.key}" not in keys),
        tracks={g: track for g, track in draft.tracks.items() if f"{g}:{character}" not in keys},
    )


def _choose_class(turn: Turn[Campaign], character: int, draft: Draft) -> None:
    sheet = turn.state.sheet(character)
    if not draft.class_name or name_key(draft.class_name) == name_key(sheet.class_name):
        return
    require_length("name", draft.class_name, limits.NAME)
    if sheet.class_name and turn.state.plot_started:
        raise ClassLocked(character)
    turn.emit(ClassChosen(character, sheet.class_name, draft.class_name))
    if not sheet.class_name:
        if not sheet.level and draft.level in (None, 1):
            _set_level(turn, character, 1)
        return
    retaken = {trait.key for trait in draft.traits}
    for skill in sheet.of_kind(Kind.SKILL):
        if draft.whole and skill.key in retaken:
            continue
        if skill.key not in retaken and not (draft.may_drop_skills or draft.whole):
            raise WouldDropSkills(character)
        turn.emit(TraitChanged(character, skill, None))


def _set_level(turn: Turn[Campaign], character: int, level: int, reason: str = "") -> None:
    if not 0 <= level <= HIGHEST_LEVEL:
        raise OutOfRange(0, HIGHEST_LEVEL)
    if level != (before := turn.state.sheet(character).level):
        turn.emit(LevelChanged(character, before, level, reason))


def _set_trait(turn: Turn[Campaign], character: int, trait: Trait, *, keeps_note: bool) -> None:
    require_length("name", trait.name, limits.NAME)
    require_length("reason", trait.note, limits.REASON)
    low, high = (1, HIGHEST_LEVEL)
    if not trait.kind.gives_rerolls:
        low, high = -limits.MODIFIER, limits.MODIFIER
    if not low <= trait.value <= high:
        raise OutOfRange(low, high)
    sheet = turn.state.sheet(character)
    before = sheet.find(trait.key)
    if before is None and len(sheet.traits) >= MOST_TRAITS:
        raise TooMany("traits", MOST_TRAITS)
    if before:
        trait = replace(trait, name=before.name, note=trait.note or before.note * keeps_note)
    if trait != before:
        turn.emit(TraitChanged(character, before, trait))
