import asyncio
import random
from functools import cache

import pytest
from sqlalchemy import delete, func, select, update

from domain.game.fold import Past
from domain.game.refusals import Refusal
from domain.game.secrecy import Secretly
from domain.game.things import ChangeThings
from domain.game.undo import HasDependants, Undo
from domain.prison.authority import ChangeAuthority
from domain.prison.checks import Check
from domain.prison.health import Heal, Wound
from domain.prison.sheets import WriteSheet
from domain.prison.system import PRISON
from eventstore import games, inbox, outbox
from eventstore.committer import Committer
from eventstore.errors import Rejected
from eventstore.log import GameLog, Head
from eventstore.rebuild import differences, rebuild
from eventstore.schema import PROJECTIONS, events, handled, history, snapshots
from eventstore.writes import Write, commit
from tests.support.story import START, Story

LAST_SNAPSHOT = select(func.max(snapshots.alias().c.seq)).scalar_subquery()


@cache
def random_story(seed, length):
    """Undos reach any distance back, across snapshots and across each other."""
    story, chance = Story(PRISON, seed=seed), random.Random(seed)
    states = [story.game]
    for name in ("Лом", "Седой", "Щегол"):
        story.do(WriteSheet((name,)))
        states.append(story.game)
    while len(story.log) < length:
        who = chance.randint(1, 3)
        target = chance.choice(story.log[4:][-chance.choice((3, 30, 300)) :] or story.log).number
        command = chance.choice(
            [
                *[Check(who)] * 4,
                Wound((who,), chance.randint(1, 3)),
                Heal((who,), 3),
                ChangeAuthority((who,), 1),
                Secretly(ChangeThings(who, (f"вещь {len(story.log)}",))),
                Undo(target),
            ]
        )
        outcome = story.attempt(command)
        if isinstance(outcome, HasDependants):
            outcome = story.attempt(Undo(target, len(outcome.dependants)))
        if not isinstance(outcome, Refusal):
            states.append(story.game)
    return story, states


async def stored(db, story, states):
    record = games.new_record(PRISON.key, "", -1, START)
    log, head, heads, writes = GameLog(db, record.id, PRISON), Head(0, PRISON.new_game()), [], []
    games.create(first := Write(), record)
    for action, game in zip(story.log, states, strict=True):
        writes.append(Write())
        heads.append(head := log.append(writes[-1], head, action, game))
    for write in (first, *writes):
        await commit(db, [write])
    return log, heads


@pytest.mark.parametrize("seed", range(2))
async def test_live_state_snapshots_and_a_full_fold_agree_at_every_point(db, seed):
    story, states = random_story(seed, 220)
    log, heads = await stored(db, story, states)
    assert [entry.action async for entry in log.entries()] == story.log
    assert [game async for _, game in log.walk()] == states
    for place in range(0, len(heads), 7):
        assert await log.head(heads[place].seq) == heads[place]
        assert Past(PRISON.new_game(), tuple(story.log[: place + 1])).fold() == states[place]
    for action in story.log[::23]:
        past = await log.past(action.number)
        assert (past.fold(), past.find(action.number)) == (
            story.game,
            action if action.number else None,
        )
    assert await differences(log) == []


async def test_projections_can_be_dropped_and_rebuilt(db):
    story, states = random_story(7, 120)
    log, heads = await stored(db, story, states)
    async with db.writing() as connection:
        for table in PROJECTIONS:
            await connection.execute(delete(table))
    assert await log.head() == heads[-1]
    assert {"history", "snapshots"} <= set(await differences(log))
    assert await rebuild(log) == heads[-1]
    assert await differences(log) == []


@pytest.mark.parametrize(
    "damage",
    [
        update(history).values(undone=True),
        update(snapshots).values(public_actions=0),
        update(snapshots).values(state=func.replace(snapshots.c.state, "Лом", "Сом")),
        update(snapshots).where(snapshots.c.seq == LAST_SNAPSHOT).values(state="{"),
    ],
)
async def test_a_damaged_projection_is_noticed(db, damage):
    log, _ = await stored(db, *random_story(3, 60))
    async with db.writing() as connection:
        await connection.execute(damage)
    assert await differences(log) == [damage.table.name]


async def test_a_snapshot_of_an_earlier_version_is_ignored_and_is_no_fault(db):
    log, heads = await stored(db, *random_story(3, 60))
    async with db.writing() as connection:
        await connection.execute(update(snapshots).values(version=0, state="{}"))
    assert await log.head() == heads[-1]
    assert await differences(log) == []


async def test_a_recent_action_is_found_without_reading_the_whole_log(db):
    story, states = Story(PRISON), []
    states.append(story.game)
    for command in (WriteSheet(("Лом",)), *[Check(1)] * 300):
        story.do(command)
        states.append(story.game)
    log, _ = await stored(db, story, states)
    assert len((await log.past(295)).actions) < 60


async def test_only_erasing_a_game_removes_its_events(db):
    log, _ = await stored(db, *random_story(0, 5))
    other, heads = await stored(db, *random_story(1, 5))
    with pytest.raises(Rejected):
        async with db.writing() as connection:
            await connection.execute(delete(events))
    games.erase(write := Write(), log.game_id)
    await commit(db, [write])
    assert ((await log.head()).seq, await other.head()) == (0, heads[-1])


async def test_a_rejected_write_fails_whole_and_spares_those_committed_with_it(db):
    def claim(key, letter):
        inbox.claim_input(write := Write(), key, START)
        outbox.post_letter(write, letter, key)
        return write

    await commit(db, [claim("old", 1)])
    committer = Committer(db)
    running = asyncio.create_task(committer.run())
    submitted = [committer.submit(claim(key, id)) for id, key in enumerate(("a", "old", "b"), 2)]
    outcomes = await asyncio.gather(*submitted, return_exceptions=True)
    running.cancel()
    assert [type(outcome) for outcome in outcomes] == [type(None), Rejected, type(None)]
    assert await outbox.waiting_letters(db) == [(1, "old"), (2, "a"), (4, "b")]
    assert len(await db.rows(select(handled))) == 3
