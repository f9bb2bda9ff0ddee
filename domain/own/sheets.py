"""Writing a character's sheet."""

from collections.abc import Iterator
from dataclasses import field
from functools import lru_cache

from domain.game.characters import CharacterCreated, Role, editable, open_sheet
from domain.game.events import Event
from domain.game.refusals import TooMany
from domain.game.state import Character, World, name_key
from domain.game.turn import Turn, require_length
from domain.game.writing import (
    NamingCommand,
    SheetCommand,
    SheetDraft,
    gms_keys,
    require_players_own,
)
from domain.own.rulebook import limits
from domain.own.rulebook.formulas import names_of
from domain.own.rulebook.model import Rulebook, Stat, Track, named
from domain.own.rulebook.sheets import Sheet, sheet_of
from domain.own.state import OwnGame, sheet_key
from domain.own.tracks import (
    Before,
    GoneFromRules,
    NumbersWritten,
    TrackMoved,
    levels_of,
    require_few_changes,
    require_within,
    settle,
)


class Entries(SheetDraft):
    """Unless it is `whole`, whatever it leaves out stays as it is."""

    # Stats, and the greatest values of tracks. None rubs one out.
    numbers: dict[str, int | None] = field(default_factory=dict)
    levels: dict[str, int] = field(default_factory=dict)

    def write(self, turn: Turn[OwnGame], character: int) -> None:
        state, start = turn.state, len(turn.events)
        is_new = character in (e.character for e in turn.events if isinstance(e, CharacterCreated))
        spared = gms_keys(turn, character) if self.spares_gms else set()
        news = _news(state, character, self._asked(turn, character)).items()
        numbers = {n: value for n, value in news if sheet_key(character, "number", n) not in spared}
        shown = shown_numbers(state, character)
        if not is_new and numbers.items() <= shown.items():
            numbers = {}  # The sheet says all that already.
        if numbers:
            earlier = {name: shown[name] for name in numbers if name in shown}
            turn.emit(NumbersWritten(character, earlier, numbers))
        levels = _started_anew(turn, character, state, numbers) | {
            _spelling(state, character, name): level
            for name, level in self.levels.items()
            if sheet_key(character, "level", name) not in spared
        }
        _require_fit(turn.state, character, numbers, levels)
        settle(turn, character, Before() if is_new else Before.of(state, character), levels)
        if written := turn.events[start:]:
            editable(turn, character)
            # A track that only follows a stat is not what its player asked to change.
            followed = {sheet_key(character, "level", each.name) for each in state.rules.tracks}
            followed -= {sheet_key(character, "level", name) for name in self.levels}
            require_players_own(turn, character, written, lambda e: set(e.changes()) - followed)

    def _asked(self, turn: Turn[OwnGame], character: int) -> dict[str, int | None]:
        state = turn.state
        asked = {_spelling(state, character, name): n for name, n in self.numbers.items()}
        if not self.whole:
            return asked
        reserved, known = gms_keys(turn, character), state.sheet(character).numbers
        written = (_spelling(state, character, name) for name in state.written(character).numbers)
        stats = (name for name in written if name in known and not named(state.rules.tracks, name))
        gone = (name for name in stats if sheet_key(character, "number", name) not in reserved)
        return dict.fromkeys(gone) | asked


@lru_cache(maxsize=256)
def _declared(rules: Rulebook) -> dict[str, Stat | Track]:
    """By `name_key`."""
    entries: tuple[Stat | Track, ...] = (*rules.stats, *rules.tracks)
    return {name_key(each.name): each for each in entries}


def _spelling(state: OwnGame, character: int, name: str) -> str:
    if declared := _declared(state.rules).get(name_key(name)):
        return declared.name
    if written := state.written(character).spelling(name):
        return written
    if not state.rules.free_stats:
        raise GoneFromRules(name)
    require_length("name", name, limits.NAME)
    return name


def shown_numbers(state: OwnGame, character: int) -> dict[str, int]:
    """What a form would write to leave the sheet as it is."""
    return _shown(state, state.sheet(character))


def _shown(state: OwnGame, sheet: Sheet) -> dict[str, int]:
    greatest = {name: level.greatest for name, level in levels_of(state, sheet).items()}
    return {**sheet.numbers, **greatest}


def _news(state: OwnGame, character: int, asked: dict[str, int | None]) -> dict[str, int | None]:
    """A number that only repeats what a formula gives goes on following the formula."""
    own = {
        _spelling(state, character, name): n for name, n in state.written(character).numbers.items()
    }
    news = {name: value for name, value in asked.items() if own.get(name) != value}
    derived = {name for name in news.keys() - own.keys() if _is_derived(state.rules, name)}
    plain = {name: n for name, n in (own | news).items() if n is not None and name not in derived}
    before, after = (_shown(state, sheet_of(state.rules, numbers, {})) for numbers in (own, plain))
    repeated = {name for name in derived if news[name] in (before.get(name), after.get(name))}
    return {name: value for name, value in news.items() if name not in repeated}


def _is_derived(rules: Rulebook, name: str) -> bool:
    declared = _declared(rules).get(name_key(name))
    return isinstance(declared, Track) or bool(declared and names_of(declared.value))


def _started_anew(
    turn: Turn[OwnGame], character: int, before: OwnGame, numbers: dict[str, int | None]
) -> dict[str, int]:
    """Whoever makes a sheet may fill in its blanks one by one, and its tracks still start full."""
    made, written = turn.character(character), before.written(character)
    is_maker = made.owner in (None, turn.by.member) and not made.has_rolled
    if not is_maker or not numbers or any(map(written.spelling, numbers)):
        return {}
    was, now = (
        levels_of(state, sheet_of(state.rules, state.written(character).numbers, {}))
        for state in (before, turn.state)
    )
    levels = levels_of(before, before.sheet(character))
    return {name: level.current for name, level in now.items() if levels.get(name) == was.get(name)}


def _require_fit(
    state: OwnGame, character: int, numbers: dict[str, int | None], levels: dict[str, int]
) -> None:
    written = state.written(character)
    if numbers and len(written.numbers) > 2 * limits.STATS:
        raise TooMany("numbers", 2 * limits.STATS)
    keyed = written.levels | {name_key(name): level for name, level in levels.items()}
    bounds = sheet_of(state.rules, written.numbers, keyed).bounds
    tracks = {each.name for each in state.rules.tracks}
    for name, value in numbers.items():
        low, high = bounds.get(name, (-limits.NUMBER, limits.NUMBER))
        high = limits.NUMBER if name in tracks else high
        if value is not None:
            require_within(
                character, name, value, max(low, -limits.NUMBER), min(high, limits.NUMBER)
            )
    for name in levels.keys() & bounds.keys():
        require_within(character, name, levels[name], *bounds[name])


class WriteSheet(NamingCommand):
    """Make or change the character of this name; several names make NPCs that are alike."""

    entries: Entries = Entries()
    role: Role = Role.PLAYER

    def decide(self, turn: Turn[OwnGame]) -> None:
        for name in self.names:
            self.entries.write(turn, open_sheet(turn, name, self.role, locks=False).id)
            require_few_changes(turn)


class EditSheet(SheetCommand):
    character: int
    entries: Entries

    def subject(self, world: World[OwnGame], member: int | None) -> Character | None:
        return world.characters.get(self.character)

    def decide(self, turn: Turn[OwnGame]) -> None:
        self.entries.write(turn, turn.controlled(self.character).id)


def as_events(state: OwnGame, model: int, character: int, *, unhurt: bool) -> Iterator[Event]:
    """For a copy of a character, and for one who comes on stage."""
    if numbers := state.written(model).numbers:
        yield NumbersWritten(character, {}, {**numbers})
    if not unhurt:
        for name, level in levels_of(state, state.sheet(model)).items():
            yield TrackMoved(character, name, None, level)
