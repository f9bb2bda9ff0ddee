"""What one person's notebook holds in one chat. It is read from the history, and stores nothing."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import NamedTuple

from domain.game.events import GM
from domain.game.fold import HistoryCorrected
from domain.game.notebook import NoteChange, NoteDeleted, author_of, note_of
from domain.game.posts import NoteAdded
from domain.game.secrecy import SecretRevealed
from domain.game.visibility import view_action
from eventstore import history
from eventstore.history import Found, Search
from tgbot import markup
from tgbot.chronicle.history.retelling import story, with_posts
from tgbot.chronicle.notebook.query import Query
from tgbot.chronicle.pacing import Pacer
from tgbot.game.call import AnyCall
from tgbot.game.stage import AnyStage

_BATCH = 100


class Entry(NamedTuple):
    found: Found
    told: str  # As it now stands, styled.

    @property
    def number(self) -> int:
        return self.found.action.number

    @property
    def deleted(self) -> bool:
        return any(each.first(NoteDeleted) for each in self.found.standing.amenders)

    @property
    def last_change(self) -> NoteChange | None:
        changes = self.found.standing.amenders
        return changes[-1].first(NoteChange) if changes else None


def entry_of(found: Found, stage: AnyStage) -> Entry:
    seen = view_action(stage.game, found.standing.action, stage.viewer)
    return Entry(found, markup.unmentioned(story(seen, stage)) if seen else "")


async def revealed_numbers(call: AnyCall) -> set[int]:
    search = Search(GM, labels=((SecretRevealed.__name__,),), undoable=True)
    return {
        event.number
        async for page in history.pages(call.lookup.log, search)
        for found in page
        for event in found.action.all(SecretRevealed)
    }


async def latest_entries(call: AnyCall, query: Query, limit: int) -> list[Entry]:
    """Newest first: the asker's open notes, and in private all the secrets that they know."""
    notes = Search(call.audience, labels=((NoteAdded.__name__,),), undoable=True)
    searches = [notes, replace(notes, labels=(), secret=True)] if call.private else [notes]
    revealed = await revealed_numbers(call) if call.private else set()
    entries: dict[int, Entry] = {}
    for search in searches:
        count = 0
        async for entry in _matches(call, search, query):
            # What has been revealed is no secret, and a note's open copy stands in for it.
            if entry.number not in revealed:
                entries[entry.found.seq] = entry
                if (count := count + 1) == limit:
                    break
    return [entries[seq] for seq in sorted(entries, reverse=True)[:limit]]


async def _matches(call: AnyCall, search: Search, query: Query) -> AsyncIterator[Entry]:
    log, cast, pacer, before = call.lookup.log, call.cast(guesses=False), Pacer(), None
    while page := await history.find(log, search, _BATCH, before=before):
        before = page[0].seq
        own = [found for found in reversed(page) if _belongs(found, call)]
        stage = await with_posts(log, call.stage, own)
        for found in own:
            await pacer.give_way()
            entry, note = entry_of(found, stage), note_of(found.standing.action)
            if entry.deleted != query.deleted or (note and note.post not in stage.posts):
                continue
            seen = view_action(stage.game, found.action, stage.viewer)
            if (
                seen
                and entry.told
                and query.admits(markup.plain(entry.told), seen.characters, cast)
            ):
                yield entry


def _belongs(found: Found, call: AnyCall) -> bool:
    action, game = found.action, call.stage.game
    # The game plays on during a search, and the stage knows nobody who has come since.
    if not action.characters <= game.ledger.cast.keys():
        return False
    if action.secret:
        return not all(isinstance(each, NoteChange | HistoryCorrected) for each in action.events)
    return call.member in (action.by, author_of(action, game))
