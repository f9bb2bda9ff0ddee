"""The entries that a selection asks for.

The database sifts whole actions, roughly. What it lets through is then judged here, event by
event, as it stands now and as the viewer sees it: so nothing hidden can be found by guessing.
"""

from collections.abc import AsyncIterator, Iterable
from dataclasses import fields, replace
from typing import Any

from domain.game.events import GM, PUBLIC, Action, Event
from domain.game.rolls import RollAdjusted, RollEvent
from domain.game.visibility import view_action
from eventstore import history, wordings
from eventstore.history import Found, Search
from eventstore.log import GameLog
from eventstore.projections import label_of, typed_words
from tgbot.chronicle.history.retelling import story, with_posts
from tgbot.chronicle.history.selection import Selection
from tgbot.chronicle.pacing import Pacer
from tgbot.game.stage import AnyStage, Stage, stage_for
from tgbot.game.telling import tell
from tgbot.markup import plain
from tgbot.parsing.text import fold

_LARGEST_BATCH = 100


class _Nameless(Stage[Any]):
    """A character is a filter of its own, which follows a renaming."""

    def name(self, character: int) -> str:
        return ""


async def find(
    log: GameLog[Any],
    stage: AnyStage,
    chosen: Selection,
    limit: int,
    *,
    before: int | None = None,
    after: int | None = None,
    numbered: bool = False,
) -> list[Found]:
    """The last matches before a seq (or of all), or the first after one. Oldest first."""
    search = replace(await _search(log, stage, chosen), numbered=numbered)
    matches: list[Found] = []
    batch, forward = limit, after is not None
    while True:
        found = await history.find(log, search, batch, before=before, after=after)
        matching = await _matching(log, stage, chosen, search, found)
        matches = (matches + matching)[:limit] if forward else (matching + matches)[-limit:]
        if len(matches) == limit or len(found) < batch:
            return matches
        before, after = (None, found[-1].seq) if forward else (found[0].seq, None)
        batch = min(batch * 4, _LARGEST_BATCH)


async def pages(
    log: GameLog[Any], stage: AnyStage, chosen: Selection
) -> AsyncIterator[list[Found]]:
    """Every match, oldest first."""
    search = replace(await _search(log, stage, chosen), number=chosen.number)
    async for page in history.pages(log, search):
        if matching := await _matching(log, stage, chosen, search, page):
            yield matching


async def _search(log: GameLog[Any], stage: AnyStage, chosen: Selection) -> Search:
    search = chosen.search(stage.presenter, stage.viewer)
    if not search.words:
        return search
    await _word_new_entries(log, stage)
    # What is kept names a person as a stranger would, since people can be erased.
    stranger = replace(stage, people={})
    synonyms = tuple(
        (word, stranger.member_name(member))
        for word in search.words
        for member, person in stage.people.items()
        if word in fold(person.name)
    )
    return replace(search, synonyms=synonyms)


async def _word_new_entries(log: GameLog[Any], stage: AnyStage) -> None:
    """Only a search pays for wording, and each entry is worded once."""
    stages: list[AnyStage] = []
    pacer, end = Pacer(), None
    async for page in history.pages(log, Search(GM), await wordings.last_worded(log)):
        # The game plays on meanwhile, and an entry needs a stage that knows its characters.
        if end is None or page[-1].last_seq > end:
            end, game = await log.head()
            views = (stage_for(stage.presenter, game, each, {}, stage.now) for each in (GM, PUBLIC))
            stages = list(map(_nameless, views))
        words = {}
        for found in page:
            words[found.seq] = _all_words(found.action, *stages)
            await pacer.give_way()
        await wordings.keep(log, words)


def _all_words(action: Action, whole: AnyStage, public: AnyStage) -> str:
    """What stands in for hidden numbers has words of its own."""
    seen = view_action(public.game, action, PUBLIC)
    veiled = _words(seen, public) if seen and seen is not action else ""
    return " ".join(dict.fromkeys(f"{_words(action, whole)} {veiled}".split()))


def _nameless(stage: AnyStage) -> AnyStage:
    return _Nameless(**{each.name: getattr(stage, each.name) for each in fields(stage)})


def _words(action: Action, stage: AnyStage) -> str:
    return _with_typed(story(action, stage), action.events, stage)


def _with_typed(told: str, events: Iterable[Event], stage: AnyStage) -> str:
    searched = stage.presenter.system.searched_fields
    typed = (word for event in events for word in typed_words(event, searched))
    return fold(" ".join((plain(told), *typed)))


async def _matching(
    log: GameLog[Any], stage: AnyStage, chosen: Selection, search: Search, found: list[Found]
) -> list[Found]:
    if not (chosen.characters or chosen.kinds or chosen.words):
        return found
    if chosen.words:
        stage = _nameless(await with_posts(log, stage, found))
    return [each for each in found if _matches(each, stage, chosen, search.words)]


def _matches(found: Found, stage: AnyStage, chosen: Selection, words: tuple[str, ...]) -> bool:
    standing = found.standing
    action = view_action(stage.game, standing.action, stage.viewer)
    if action is None:
        return False
    labels, judged = chosen.labels(stage.presenter), not (standing.void or standing.replaced)

    def is_asked_for(event: Event) -> bool:
        if chosen.characters and set(chosen.characters).isdisjoint(event.involves()):
            return False
        if not labels or label_of(event) in labels:
            return True
        # A verdict is found where its die was cast, and so only once.
        if not judged or isinstance(event, RollAdjusted):
            return False
        return isinstance(event, RollEvent) and event.roll.verdict in labels

    own = list(filter(is_asked_for, action.events))
    if not own or not words:
        return bool(own)
    whole = _words(action, stage)
    others = [event for event in action.events if event not in own]
    mine, theirs = (
        _with_typed(" ".join(tell(event, stage) for event in events), events, stage)
        for events in (own, others)
    )
    return all(word in whole and (word in mine or word not in theirs) for word in words)
