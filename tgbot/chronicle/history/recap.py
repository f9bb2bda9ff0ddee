"""What a game session came to. It is posted in the group, so it is always the public view."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from heapq import nlargest
from operator import attrgetter
from typing import Any, NamedTuple

from domain.game.characters import CharacterCreated, CharacterDied, CharacterRevived
from domain.game.events import PUBLIC, Event
from domain.game.fold import replaced_by
from domain.game.posts import ConsequenceNoted, NoteAdded
from domain.game.roll import Roll, Verdict
from domain.game.rolls import RollEvent, RollMade, RollRepeated
from domain.game.sessions import SessionStarted
from domain.game.state import Character
from domain.game.visibility import view_action
from eventstore import history
from eventstore.history import Found, Search
from eventstore.log import GameLog
from tgbot import markup
from tgbot.chronicle.history.retelling import with_posts
from tgbot.game.cards import Button, Card, keyboard
from tgbot.game.deadline_text import deadline_line
from tgbot.game.party import awaited, glance, owed_text, seated
from tgbot.game.roll_text import first_faces, verdict_text
from tgbot.game.russian import action_number, dotted, lines, number, plural
from tgbot.game.stage import AnyStage, stage_for
from tgbot.game.telling import tell
from tgbot.game.thing_text import differences

_MOST_LINES = 12  # In each part.
_MOST_ROLLS = 4
_LINE_LENGTH = 140
_CRITICAL = (Verdict.CRITICAL, Verdict.EXCEPTIONAL)


class _Moment(NamedTuple):
    weight: float
    found: Found
    event: Event


@dataclass
class _Evening:
    """What one pass over a session gathers. Undone actions count for nothing."""

    first: Found
    last: Found
    rolls: int = 0
    judged: int = 0
    won: int = 0
    moments: list[_Moment] = field(default_factory=list)
    notable: list[_Moment] = field(default_factory=list)  # Critical and corrected rolls.
    entrances: dict[int, Found] = field(default_factory=dict)
    present: set[int] = field(default_factory=set)

    def add(self, found: Found, stage: AnyStage) -> None:
        self.last = found
        standing = found.standing
        action = view_action(stage.game, standing.action, PUBLIC)
        if action is None or not standing.counts:
            return
        self.present |= action.characters
        if made := [event.character for event in action.all(CharacterCreated)]:
            self.entrances |= dict.fromkeys(made, found)
            return
        rolls = standing.rolls
        verdicts = [roll.verdict for roll in rolls if roll.verdict]
        self.rolls += len(rolls)
        self.judged += len(verdicts)
        self.won += sum(verdict.succeeded for verdict in verdicts)
        for event in action.events:
            if isinstance(event, RollMade | RollRepeated) and event.roll.character:
                if event.roll.verdict in _CRITICAL or (len(rolls) == 1 and _is_corrected(found)):
                    self.notable.append(_Moment(_rarity(event.roll), found, event))
            elif weight := _weight(event, stage):
                self.moments.append(_Moment(weight, found, event))


def _rarity(roll: Roll) -> float:
    """The further from the middle of its die, the rarer; and lighter than any moment."""
    return max((abs(die.face - (die.sides + 1) / 2) / die.sides for die in roll.dice), default=0)


def _is_corrected(found: Found) -> bool:
    return bool(found.standing.amenders or replaced_by(found.action))


def _weight(event: Event, stage: AnyStage) -> int:
    if isinstance(event, CharacterDied | CharacterRevived):
        return 3
    if isinstance(event, stage.presenter.milestones):
        return 2
    return int(isinstance(event, NoteAdded | ConsequenceNoted))


async def recap(log: GameLog[Any], asker: AnyStage, session: int) -> Card | None:
    """None for a session in which nothing happened to anyone."""
    stage = stage_for(asker.presenter, asker.game, PUBLIC, asker.people, asker.now)
    evening = None
    async for page in history.pages(log, Search(PUBLIC, session=session, numbered=True)):
        for found in page:
            evening = evening or _Evening(found, found)
            evening.add(found, stage)
    if evening is None or not (evening.present or evening.moments or evening.rolls):
        return None
    going_on = stage.ledger.session.open and stage.ledger.session.number == session
    end = stage if going_on else await _stage_at(log, stage, evening.last)
    parts = (
        _heading(evening, stage, session),
        _part("Главное", await _moments(log, evening, stage)),
        _part("Кто с чем остался", await _outcomes(log, evening, end)),
        _part("Не закончено", list(_loose_ends(end))),
    )
    readers = {"История": "history", "Повтор": "replay", "Кубики": "stats"}
    buttons = (Button(label, f"{name} сессия {session}") for label, name in readers.items())
    return Card(markup.unmentioned("\n\n".join(filter(None, parts))), keyboard(buttons))


async def _stage_at(log: GameLog[Any], stage: AnyStage, found: Found) -> AnyStage:
    """Unlike a replay, it honours the undos that were made later."""
    game = await history.standing_game(log, found.last_seq)
    return stage_for(stage.presenter, game, PUBLIC, stage.people, found.action.at)


def _heading(evening: _Evening, stage: AnyStage, session: int) -> str:
    first, last = evening.first.action, evening.last.action
    opening = first.first(SessionStarted)
    began, ended = stage.local(first.at), stage.local(last.at)
    if (ended - began).days:
        when = f"{began:%d.%m.%Y} – {ended:%d.%m.%Y}"
    else:
        when = f"{began:%d.%m.%Y}, {began:%H:%M}–{ended:%H:%M}"
    return lines(
        markup.bold(dotted(f"📖 Итоги сессии {session}", opening.title if opening else "")),
        when,
        dotted(
            plural(last.number - first.number + 1, "действие", "действия", "действий"),
            plural(evening.rolls, "бросок", "броска", "бросков") * bool(evening.rolls),
            f"успехов: {evening.won} из {evening.judged}" * bool(evening.judged),
        ),
    )


def _part(title: str, items: list[str]) -> str:
    more = f"…и ещё {len(items) - _MOST_LINES}" * (len(items) > _MOST_LINES)
    return lines(markup.bold(title), *items[:_MOST_LINES], more) if items else ""


async def _moments(log: GameLog[Any], evening: _Evening, stage: AnyStage) -> list[str]:
    """The weightiest, in the order in which they happened."""
    rolls = nlargest(_MOST_ROLLS, evening.notable, key=attrgetter("weight"))
    chosen = nlargest(_MOST_LINES, evening.moments + rolls, key=attrgetter("weight"))
    chosen.sort(key=attrgetter("found.seq"))
    stage = await with_posts(log, stage, (moment.found for moment in chosen))
    return [
        markup.clip(
            f"{action_number(found.action.number)} {_moment(found, event, stage)}", _LINE_LENGTH
        )
        for _, found, event in chosen
    ]


def _moment(found: Found, event: Event, stage: AnyStage) -> str:
    if isinstance(event, RollEvent) and (roll := event.roll).character:
        what = stage.presenter.roll_headline(stage, roll)
        verdict = dotted(verdict_text(roll), "✏️ исправлено поправкой" * _is_corrected(found))
        return dotted(stage.title(roll.character), first_faces(roll), verdict, what)
    return tell(event, stage).partition("\n")[0]


async def _outcomes(log: GameLog[Any], evening: _Evening, end: AnyStage) -> list[str]:
    """Every player's living character, and whoever else took part."""
    opening = await _stage_at(log, end, evening.first._replace(last_seq=evening.first.seq - 1))
    cast = (c for c in seated(end) if c.id in evening.present or (c.in_play and not c.npc))
    outcomes = []
    for place, character in enumerate(cast):
        entrance = place < _MOST_LINES and evening.entrances.get(character.id)
        start = await _stage_at(log, end, entrance) if entrance else opening
        outcomes.append(lines(glance(end, character), _changes(character, start, end)))
    return outcomes


def _changes(character: Character, start: AnyStage, end: AnyStage) -> str:
    id, was = character.id, start.world.characters.get(character.id)
    if was is None or start.veiled(id) or end.veiled(id):
        return ""
    start = replace(start, presenter=end.presenter)  # A track may have been renamed meanwhile.
    before = {track.title: track.value for track in start.presenter.tracks(start, id)}
    changes = [
        f"{track.title}: {number(before[track.title])} → {number(track.value)}"
        for track in end.presenter.tracks(end, id)
        if before.get(track.title, track.value) != track.value
    ]
    if character.things != was.things:
        changes += differences(start, end, id)
    return markup.clip(f"↳ {', '.join(changes)}", _LINE_LENGTH) if changes else ""


def _loose_ends(end: AnyStage) -> Iterator[str]:
    """The clocks stop with the session, so a deadline is told in game time."""
    clock = end.ledger.clock.switched(end.now, end.ledger.clock.pace, paused=True)
    stopped = replace(end, game=replace(end.game, ledger=replace(end.ledger, clock=clock)))
    for deadline in sorted(end.world.deadlines.values(), key=lambda each: each.due):
        yield deadline_line(stopped, deadline)
    for owed in awaited(end):
        yield f"{end.name(owed.character)}: {owed_text(end, owed)}"
