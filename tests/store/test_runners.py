"""What a read and a commit cost, and how a commit ends when its caller is cancelled."""

import asyncio
import threading

from eventstore import inbox
from eventstore.database import Database
from eventstore.migrate import migrate
from eventstore.writes import Write, commit
from tests.support.databases import statements_on
from tests.support.story import START


async def test_a_read_is_one_statement(database_url):
    async with Database(database_url) as db:
        await db.ping()
        with statements_on(db) as statements:
            await db.ping()
    assert statements == ["SELECT 1"]


async def test_a_cancelled_commit_has_ended_by_the_time_its_caller_has(sqlite_url):
    async with Database(sqlite_url) as db:
        await migrate(db)
        reached, may_go_on = threading.Event(), threading.Event()

        def hold_commit(sql):
            if sql == "COMMIT":
                reached.set()
                may_go_on.wait(60)

        await db.read(lambda on: on.connection.set_trace_callback(hold_commit))
        write = Write()
        inbox.claim_input(write, "1:1", START)
        caller = asyncio.create_task(commit(db, [write]))
        await asyncio.to_thread(reached.wait, 60)

        caller.cancel()
        assert not await inbox.was_handled(db, "1:1")
        assert not caller.done()

        may_go_on.set()
        await asyncio.wait([caller])
        assert caller.cancelled()
        assert await inbox.was_handled(db, "1:1")
