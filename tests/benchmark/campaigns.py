"""Games written straight into a database, by the real rules, for the benchmark to open."""

import random
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from domain.game.characters import Claim, Role
from domain.game.deadlines import Tick
from domain.game.decider import decide
from domain.game.lifecycle import StartGame
from domain.game.posts import RecordPost
from domain.game.sessions import StartSession
from domain.game.things import ChangeThings
from domain.game.turn import Actor
from domain.game.undo import Undo
from domain.prison.authority import ChangeAuthority
from domain.prison.checks import Check
from domain.prison.health import Heal, Wound
from domain.prison.rolling import Attempt
from domain.prison.sheets import WriteSheet
from domain.prison.state import Stat
from domain.prison.system import PRISON
from eventstore import games, people
from eventstore.database import Database
from eventstore.log import GameLog, Head
from eventstore.migrate import migrate
from eventstore.people import Person, Post
from eventstore.writes import Write, commit
from tgbot.app import fair_dice

NAMES = ("Лом", "Седой", "Щегол", "Кабан", "Серый", "Шнырь")
GM = 1
STUFFS = ("жести", "кости", "резины", "проволоки", "фанеры")
SHAPES = ("ложка", "кружка", "пуговица", "коробка", "фигурка", "расчёска", "пряжка", "миска")
THINGS = tuple(f"{shape} из {stuff}" for shape in SHAPES for stuff in STUFFS)
PROSE = "Ветер гонит снег по плацу, и в бараке никто не спит. " * 5


@asynccontextmanager
async def migrated(url):
    async with Database(url) as db:
        await migrate(db)
        yield db


class Campaign:
    """The chat's owner is its GM, and plays Лом."""

    def __init__(self, db, chat, now=None):
        self.now = now or datetime.now(UTC)
        record = games.new_record(PRISON.key, "", chat.id, self.now)
        self.id, self.log = record.id, GameLog(db, record.id, PRISON)
        self.head, self.dice, self.write = Head(0, PRISON.new_game()), fair_dice({}), Write()
        games.create(self.write, record)
        games.bind(self.write, chat.id, record.id)
        people.enrol(self.write, record.id, Person(GM, chat.owner.id, chat.owner.name))
        self.do(StartGame(GM))
        for name in NAMES:
            self.do(WriteSheet((name,)))
        self.do(Claim(1))

    def do(self, command, by=GM, past=None):
        decision = decide(PRISON, self.head.game, command, Actor(by), self.dice, self.now, past)
        self.head = self.log.append(self.write, self.head, decision.action, decision.game)
        return decision.action.number

    async def save(self):
        games.keep_seeds(self.write, self.id, self.dice.seeds)
        await commit(self.log.db, [self.write])
        self.write = Write()

    async def play_until(self, events):
        """Mostly rolls, with wounds and authority; an undo and a new session every 500 events."""
        chance = random.Random(events)
        while self.head.seq < events:
            evening_ends = min(self.head.seq + 500, events)
            while self.head.seq < evening_ends:
                who = chance.randint(1, len(NAMES))
                if (kind := chance.random()) < 0.8:
                    last = self.do(Check(who, Attempt(chance.choice(list(Stat)), reason="дверь")))
                elif kind < 0.9:
                    last = self.do(ChangeAuthority((who,), chance.choice((-1, 1))))
                else:
                    hurt = self.head.game.world.system.sheet(who).health
                    last = self.do((Heal if hurt else Wound)((who,)))
            await self._end_evening(last)
        await self.save()

    async def play_by_post(self, characters, posts):
        """Each has 40 things, and a fifth are hidden. Every fifth post has a roll and a change."""
        chance = random.Random(0)
        for who in range(len(NAMES) + 1, characters + 1):
            role = Role.PLAYER if who % 5 else Role.HIDDEN_NPC
            self.do(WriteSheet((f"Этапник {who}",), role=role))
        for who in range(1, characters + 1):
            self.do(ChangeThings(who, THINGS))
        for post in range(1, posts + 1):
            people.keep_post(self.write, self.id, Post(f"post{post}", GM, post, PROSE))
            self.do(RecordPost(f"post{post}"))
            if post % 5 == 0:
                who = chance.randint(1, characters)
                self.do(Check(who, Attempt(chance.choice(list(Stat)), reason="дверь")))
                gain = ChangeThings(who, (chance.choice(THINGS),))
                last = self.do(chance.choice((gain, ChangeAuthority((who,), -1))))
            if post % 250 == 0:
                await self._end_evening(last)
        await self.save()

    async def _end_evening(self, last):
        await self.save()
        self.do(Undo(last), past=await self.log.past(last))
        self.do(StartSession())

    @classmethod
    async def with_a_death_at(cls, db, chat, due):
        campaign = cls(db, chat, due - timedelta(minutes=30))
        campaign.do(Wound((2,), 3))
        await campaign.save()
        campaign.now = due - timedelta(minutes=5)
        campaign.do(Tick(), by=None)
        await campaign.save()
