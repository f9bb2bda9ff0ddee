"""The entries that a selection asks for.

The database sifts whole actions, roughly. What it lets through is then judged here, event by
event, as it stands now and as the viewer sees it: so nothing hidden can be found by guessing.
"""

from collections.abc import AsyncIterator, Iterable
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from domain.game.events import GM, PUBLIC, Action, Event
from domain.game.rolls import RollAdjusted, RollEvent
from domain.game.visibility import view_action
from eventstore import history, wordings
from eventstore.history import Found, Search
from eventstore.log import GameLog, Head
from eventstore.projections import label_of, typed_words
from tgbot.chronicle.history.retelling import story, with_posts
from tgbot.chronicle.history.selection import Selection
from tgbot.chronicle.pacing import Pacer
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.stage import AnyStage, Stage, stage_for
from tgbot.game.telling import tell
from tgbot.markup import plain
from tgbot.parsing.text import fold

_LARGEST_BATCH = 100
_NO_WORD = "ъъъъ"


class _Nameless(Stage[Any]):
    """A character is a filter of its own, which follows a renaming."""

    def name(self, character: int) -> str:
        return ""


class Finder:
    def __init__(self, log: GameLog[Any], stage: AnyStage, chosen: Selection) -> None:
        self._log, self._stage, self._chosen = log, stage, chosen
        search = chosen.search(stage.presenter, stage.viewer)
        # A wording names a person as a stranger would, since people can be erased.
        stranger = replace(stage, people={})
        synonyms = tuple(
            (word, stranger.member_name(member))
            for word in search.words
            for member, person in stage.people.items()
            if word in fold(person.name)
        )
        # Wordings are kept in the book's words, which no renaming outdates.
        synonyms += tuple(
            (word, fold(stage.presenter.terms[key].title).split()[0])
            for word in search.words
            for key, names in stage.glossary.own.items()
            if word in fold(names[0])
        )
        self._search = replace(search, synonyms=synonyms)
        self._head: Head[Any] | None = None
        self._pacer = Pacer()

    async def find(
        self,
        limit: int,
        *,
        before: int | None = None,
        after: int | None = None,
        numbered: bool = False,
    ) -> list[Found]:
        """The last matches before a seq (or of all), or the first after one. Oldest first."""
        search = replace(self._search, numbered=numbered)
        matches: list[Found] = []
        batch, forward = limit, after is not None
        while True:
            found = await history.find(self._log, search, batch, before=before, after=after)
            matching = await self._matching(search, found)
            matches = (matches + matching)[:limit] if forward else (matching + matches)[-limit:]
            if len(matches) == limit or len(found) < batch:
                return matches
            before, after = (None, found[-1].seq) if forward else (found[0].seq, None)
            batch = min(batch * 4, _LARGEST_BATCH)

    async def pages(self) -> AsyncIterator[list[Found]]:
        """Every match, oldest first."""
        search = replace(self._search, number=self._chosen.number)
        async for page in history.pages(self._log, search):
            if matching := await self._matching(search, page):
                yield matching

    async def _matching(self, search: Search, found: list[Found]) -> list[Found]:
        stage, chosen = self._stage, self._chosen
        if not found or not (chosen.characters or chosen.kinds or chosen.words):
            return found
        if chosen.words:
            if await self._word(found):
                ends = {"after": found[0].seq - 1, "before": found[-1].seq + 1}
                found = await history.find(self._log, search, len(found), **ends)
            stage = _nameless(await with_posts(self._log, stage, found))
        stages = (stage, _by_the_book(stage)) if chosen.words and stage.glossary.own else (stage,)
        return [
            each
            for each in found
            if any(_matches(each, one, chosen, search.words) for one in stages)
        ]

    async def _word(self, found: list[Found]) -> bool:
        """Keep the words of those that no search has met yet. False if there are none."""
        missing = await wordings.missing(self._log, [each.seq for each in found])
        if not missing:
            return False
        # The game plays on meanwhile, and an entry needs a stage that knows its characters.
        if self._head is None or self._head.seq < max(missing):
            self._head = await self._log.head()
        whole, public = (
            _nameless(stage_for(self._stage.presenter, self._head.game, each, {}, self._stage.now))
            for each in (GM, PUBLIC)
        )
        words = {}
        for each in found:
            if each.seq in missing:
                words[each.seq] = _all_words(each.action, _by_the_book(whole), _by_the_book(public))
                await self._pacer.give_way()
        await wordings.keep(self._log, words)
        return True


async def word_ahead(log: GameLog[Any], presenter: AnyPresenter, now: datetime) -> None:
    """A search for what no entry shows leaves the words of them all."""
    stage = stage_for(presenter, (await log.head()).game, GM, {}, now)
    await Finder(log, stage, Selection(words=(_NO_WORD,))).find(1)


def _all_words(action: Action, whole: AnyStage, public: AnyStage) -> str:
    """What stands in for hidden numbers has words of its own."""
    seen = view_action(public.game, action, PUBLIC)
    veiled = _words(seen, public) if seen and seen is not action else ""
    return " ".join(dict.fromkeys(f"{_words(action, whole)} {veiled}".split()))


def _by_the_book(stage: AnyStage) -> AnyStage:
    return replace(stage, presenter=stage.presenter.book)


def _nameless(stage: AnyStage) -> AnyStage:
    return _Nameless(**{each.name: getattr(stage, each.name) for each in fields(stage)})


def _words(action: Action, stage: AnyStage) -> str:
    return _with_typed(story(action, stage), action.events, stage)


def _with_typed(told: str, events: Iterable[Event], stage: AnyStage) -> str:
    searched = stage.presenter.system.searched_fields
    typed = (word for event in events for word in typed_words(event, searched))
    return fold(" ".join((plain(told), *typed)))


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
