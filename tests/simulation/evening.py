"""One seed: two or three games, random play, and everything that can go wrong."""

import random
from datetime import timedelta

from tests.simulation.players import Company
from tests.simulation.rig import Blow
from tgbot.sandbox.emulator.faults import Fault

_NETWORK_FAULTS = [fault for fault in Fault if fault is not Fault.DELAY]
_METHODS = ("sendMessage", "sendMessage", "editMessageText", "getUpdates", "answerCallbackQuery")
_PAIRS = (("тюрячка", "ставки"), ("тюрячка", "ставки"), ("своя", "ставки"), ("тюрячка", "своя"))


class Evening:
    def __init__(self, rig, seed):
        self.rig, self.random = rig, random.Random(f"evening {seed}")
        kinds = self.random.sample(("group", "forum"), 2)
        self.companies = [
            Company(rig, self.random, system, kind)
            for system, kind in zip(_PAIRS[seed % len(_PAIRS)], kinds, strict=True)
        ]
        if seed % 2:
            forum, system = (
                self.companies[kinds.index("forum")],
                self.random.choice(self.companies).system,
            )
            self.companies.append(Company(rig, self.random, system, "forum", forum))
        self.invalid_updates = set()
        self.story = []

    async def play(self, moves):
        rig, random = self.rig, self.random
        for company in self.companies:
            await company.sit_down()
        await rig.pass_time(30, hops=3)
        plays = (
            *(Company.command,) * 5,
            *(Company.tap, Company.everyone_taps, Company.marked_roll) * 2,
            Company.secret,
        )
        close_call = random.randrange(moves)
        for move in range(moves):
            if move == close_call:
                await self._close_call()
            if random.random() < 0.4:
                self._do(random.choice(self._faults()), random.choice(self.companies))
            for _ in range(random.choice((1, 1, 1, 2, 4))):
                self._do(random.choice(plays), random.choice(self.companies))
            # Often the next move finds the bot in the middle of this one.
            await rig.settle(random.choice((None, None, random.randrange(8))))
            await rig.advance(random.choice((0, 1, 1, 3, 5, 5, 20)))
            if random.random() < 0.4:
                await self._mend()
        await self._wind_down()
        await self._night()

    def _do(self, act, company):
        self.story.append(f"{self.rig.seconds:.0f} s, {company.system}: {act.__name__}")
        act(company)

    async def _mend(self):
        rig = self.rig
        rig.database_down = rig.telegram.outage = False
        for company in self.companies:
            if company.chat.bot_status == "kicked":
                rig.telegram.add_bot(company.chat, company.gm)
                company.absences[-1][1] = rig.clock.now()
        if not rig.alive:
            await rig.start()

    async def _wind_down(self):
        rig = self.rig
        rig.blow, rig.slow_sends = None, 0
        rig.telegram.faults.clear()
        await self._mend()
        await rig.pass_time(60, hops=2)
        for _ in range(100):
            if not rig.clock.next_wake:
                return
            await rig.pass_time(30, hops=1)
        raise AssertionError("the bot never comes to rest")

    async def _night(self):
        """Deadlines on the calendar run on, through quiet hours and perhaps an outage."""
        rig, random = self.rig, self.random
        for company in self.companies:
            company.say(company.gm, "/resume")
            company.say(company.gm, f"/waiting все через {random.randrange(4, 16)} часов")
        await rig.settle()
        for _ in range(6):
            rig.telegram.outage = random.random() < 0.3
            await rig.pass_time(random.randrange(1, 5) * 3600, hops=1)
        await self._wind_down()

    async def _close_call(self):
        """Someone is about to die, the bot is cut off, and the cure may be on its way."""
        rig, random, prison = self.rig, self.random, self.companies[0]
        await self._wind_down()
        for line in ("/resume", "/heal Лом полностью", "/wound Лом 3"):
            prison.say(prison.gm, line)
        await rig.settle()
        if (left := await self._seconds_to_live(prison)) is None:
            return
        await rig.pass_time(max(left - 10, 0), hops=2)
        outages = (self.database_outage, self.database_silence, self.telegram_outage)
        cuts = (self.kill, *outages, self.kick, self.upgrade)
        for cut in random.choices(cuts, (2, 2, 2, 3, 1, 2), k=random.choice((0, 1, 1, 2, 2))):
            self._do(cut, prison)
        for _ in range(random.randrange(4)):
            self._do(Company.marked_roll, prison)
        if random.random() < 0.7:
            prison.say(prison.gm, "/heal Лом 2", private=random.random() < 0.3)
        await rig.settle(random.randrange(4))
        await rig.advance(random.choice((15, 60, 400)))
        await rig.settle()
        await self._mend()
        await rig.pass_time(10, hops=2)

    async def _seconds_to_live(self, company):
        async with self.rig.logs() as logs:
            id = await company.game_id(logs[0].db)
            game = (await next(log for log in logs if log.game_id == id).head()).game
        running = (d for d in game.world.deadlines.values() if not (d.only_rings or d.awaits_gm))
        due = min((deadline.due for deadline in running), default=None)
        now = game.ledger.clock.read(self.rig.clock.now())
        return due and (due - now) / timedelta(seconds=1)

    # Faults

    def _faults(self):
        return (
            *(self.strike,) * 4,
            *(self.fail_a_call,) * 4,
            self.database_outage,
            self.telegram_outage,
            self.slow_send,
            self.redeliver,
            self.restart_ids,
            self.invalid_update,
            self.nested_update,
            self.upgrade,
            self.close_topic,
            self.delete_card,
            self.kick,
            Company.passer_by,
        )

    def strike(self, _):
        self.rig.strike(self.random.choice(list(Blow)), self.random.randrange(8))

    def kill(self, _):
        self.rig.strike(Blow.CRASH_BEFORE)

    def database_outage(self, _):
        self.rig.database_down = True

    def database_silence(self, _):
        self.rig.strike(self.random.choice((Blow.SILENCE_BEFORE, Blow.SILENCE_AFTER)))

    def telegram_outage(self, _):
        self.rig.telegram.outage = True

    def fail_a_call(self, _):
        choice = self.random.choice
        self.rig.telegram.fail(choice(_NETWORK_FAULTS), choice(_METHODS), choice((1, 1, 3)))

    def slow_send(self, _):
        self.rig.slow_sends += 1

    def redeliver(self, _):
        self.rig.telegram.redeliver()

    def restart_ids(self, _):
        self.rig.telegram.restart_ids()

    def invalid_update(self, company):
        message = self.rig.telegram.new_message(company.chat, company.gm).payload()
        self.rig.telegram.push({"message": message | {"text": "/d20", "entities": [{}]}})
        self.invalid_updates.add(self.rig.journal.updates[-1][0]["update_id"])

    def nested_update(self, company):
        self.rig.telegram.push_rich(company.chat, company.gm)

    def upgrade(self, company):
        if company.chat.kind == "group" and company.chat.bot_status != "kicked":
            company.chat = self.rig.telegram.upgrade(company.chat, self.random.random() < 0.5)
            company.chat_ids.add(company.chat.id)

    def close_topic(self, company):
        if company.topics[1:]:
            self.rig.telegram.close_topic(company.chat, company.topics.pop())
        elif company.host:
            self.rig.telegram.close_topic(company.chat, company.topics[0])

    def delete_card(self, company):
        if cards := [message for message in company.chat.messages if message.buttons]:
            self.rig.telegram.delete(self.random.choice(cards[-3:]))

    def kick(self, company):
        if company.chat.bot_status != "kicked":
            self.rig.telegram.kick_bot(company.chat, company.gm)
            company.absences.append([self.rig.clock.now(), None])
