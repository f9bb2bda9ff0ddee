"""Work that no chat waits for: long jobs, and what `/stats` and a search read.

The commit that claims a long job's command stores a promise in its place. The job is then done
with nothing locked, and the commit of its answer deletes the promise. So a job that a crash cuts
short is begun again, and answered once.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from domain.game.events import PUBLIC
from eventstore import games, jobs, tallies, wordings
from eventstore.errors import StorageError
from eventstore.log import GameLog
from tgbot.chronicle.history.finding import word_ahead
from tgbot.engine.access import current_game
from tgbot.engine.desk import Desk
from tgbot.engine.effects import worked_out
from tgbot.engine.execute import execute
from tgbot.engine.interpreter import interpret
from tgbot.engine.lanes import Lanes
from tgbot.engine.origin import Origin, Outcome, answer, refusal
from tgbot.engine.promise import STORED, Promise
from tgbot.engine.sending import send
from tgbot.engine.services import Services
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.cards import Card, Job, Performance, Result
from tgbot.game.effects import AdoptGame

log = logging.getLogger(__name__)

_FIRST_NEWS = timedelta(seconds=3)
_NEWS_EVERY = timedelta(seconds=15)  # An edit counts among a group's 20 messages a minute.
_COUNTING, _WORDING = 0, 1  # Lanes that are no chat's.
_FAILED = "Не получилось довести это до конца. В игре ничего не изменилось."
_DROPPED = Outcome(refused=True)

Task = Callable[[UnitOfWork], Awaitable[Any]]
Step = Callable[[], Awaitable[object]]


class Background:
    def __init__(
        self,
        services: Services,
        tasks: asyncio.TaskGroup,
        commit: Callable[[Task], Awaitable[object]],
        in_chats_turn: Callable[[int, Step], None],
    ) -> None:
        self._services, self._commit, self._in_chats_turn = services, commit, in_chats_turn
        self._lanes = Lanes(tasks)

    @property
    def idle(self) -> bool:
        return not self._lanes.jobs

    async def resume(self) -> None:
        waiting = map(STORED.validate_json, await jobs.waiting(self._services.db))
        for promise in sorted(waiting, key=lambda each: each.origin.message):
            self._begin(promise)

    def follow(self, work: UnitOfWork) -> None:
        """Take up what a commit has left to do."""
        for promise in work.promises:
            self._begin(promise)
        if work.to_tally:
            self._lanes.run(_COUNTING, partial(sparing_others, tallies.catch_up, work.to_tally))

    async def prepare_searches(self) -> None:
        """Now and then, rather than as a game is played: that would slow every roll."""
        self._lanes.run(_WORDING, self._word_games)

    async def _word_games(self) -> None:
        services = self._services
        for game_id in await wordings.lagging(services.db):
            stored = await games.load(services.db, game_id)
            if presenter := stored and services.catalogue.presenters.get(stored[0].system):
                word = partial(word_ahead, presenter=presenter, now=services.clock.now())
                await sparing_others(word, GameLog(services.db, game_id, presenter.system))

    def _begin(self, promise: Promise) -> None:
        chat = promise.origin.place.chat
        self._services.long_jobs[chat] += 1
        self._lanes.run(chat, partial(self._fulfil, promise))

    async def _fulfil(self, promise: Promise) -> None:
        chat = promise.origin.place.chat
        try:
            ending = partial(self._end, promise, await self._result_of(promise))
        except StorageError:
            raise
        except Exception as error:
            ending = partial(self._give_up, promise, error)
        self._in_chats_turn(chat, ending)
        self._services.long_jobs.subtract([chat])

    async def _result_of(self, promise: Promise) -> Result | None:
        """None if the line asks for no job any more."""
        with UnitOfWork(self._services) as work:  # Never committed.
            await work.load(promise.origin.game)
            _, job = await interpret(Desk(promise.origin, work).call(), promise.line)
        if not isinstance(job, Job):
            return None
        if job.progress:
            job.progress.report = self._reporter(promise)
        return await worked_out(job, self._services.spool / promise.id, self._services)

    def _reporter(self, promise: Promise) -> Callable[[int, int], None]:
        clock, origin = self._services.clock, promise.origin
        next_news = clock.now() + _FIRST_NEWS

        def report(done: int, total: int) -> None:
            nonlocal next_news
            if clock.now() >= next_news:
                next_news = clock.now() + _NEWS_EVERY
                news = partial(_show, promise.advanced(min(100 * done // total, 99)), origin)
                self._in_chats_turn(origin.place.chat, partial(self._commit, news))

        return report

    async def _end(self, promise: Promise, result: Result | None) -> None:
        try:
            await self._commit(partial(self._answer, promise, result))
        except StorageError:
            raise
        except Exception as error:
            await self._give_up(promise, error)

    async def _answer(self, promise: Promise, result: Result | None, work: UnitOfWork) -> None:
        """The line is read once more, since the chat has played on and may now refuse it."""
        origin, place = promise.origin, promise.origin.place
        if (chat := (await self._services.cache.chat(place.chat)).id) != place.chat:
            origin = replace(origin, place=place._replace(chat=chat), message=0)
        adopts = result.game if isinstance(result, Performance) else None
        if adopts:
            origin = replace(origin, game=await current_game(origin.place, work))
        work.job_result, game = result, await work.load(origin.game)
        # Reading the line would make a member again of one who has since asked to be forgotten.
        is_forgotten = game and not adopts and not game.person(origin.sender.user_id)
        outcome = _DROPPED if is_forgotten else await execute(origin, promise.line, work)
        if work.job_result:  # It was not taken.
            (self._services.spool / promise.id).unlink(missing_ok=True)
            if isinstance(adopts, AdoptGame):
                games.erase(work.write, adopts.game_id)
        await _close(promise, outcome, origin, work)

    async def _give_up(self, promise: Promise, error: Exception) -> None:
        log.error("A long job has failed", exc_info=error)
        (self._services.spool / promise.id).unlink(missing_ok=True)
        origin = promise.origin
        await self._commit(partial(_close, promise, refusal(origin, _FAILED), origin))


async def _close(promise: Promise, outcome: Outcome, origin: Origin, work: UnitOfWork) -> None:
    jobs.finish(work.write, promise.id)
    await send(outcome, origin, work)
    await _show(promise.ended(well=not outcome.refused and not work.job_result), origin, work)


async def _show(card: Card, origin: Origin, work: UnitOfWork) -> None:
    await send(answer(origin, card, PUBLIC), origin, work)


async def sparing_others(
    upkeep: Callable[[GameLog[Any]], Awaitable[None]], game: GameLog[Any]
) -> None:
    """A log that cannot be read stops its own game alone."""
    try:
        await upkeep(game)
    except StorageError:
        raise
    except Exception as error:
        log.warning("Game %s cannot be brought up to date: %r", game.game_id, error)
