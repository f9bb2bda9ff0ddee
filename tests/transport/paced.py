"""Busy tables on the simulated clock, under Telegram's flood limits, with `/party` pinned.

Each scenario plays for so many seconds and gives its figures. People act only on what they see.
"""

import heapq
import random
import re
from functools import partial
from itertools import count
from typing import NamedTuple

from tgbot import markup

NAMES = ("Лом", "Седой", "Серый", "Щегол", "Кабан", "Шнырь", "Доцент", "Косой")
_READING_SECONDS = 3  # From seeing a card to tapping it.
_NEVER = float("inf")


class Figure(NamedTuple):
    what: str
    value: float
    bound: float
    unit: str = "s"


class Timeline:
    """Does each thing at its time, and moves the clock no further than the bot's next step."""

    def __init__(self, rig):
        self.rig, self._lag = rig, 0
        self._plan, self._order, self._watched, self._boards = [], count(), [], []
        self._sights, self._commits = len(rig.journal.sights), len(rig.journal.commits)

    def after(self, seconds, act):
        heapq.heappush(self._plan, (self.rig.seconds + seconds, next(self._order), act))

    def on_sight(self, pattern, act):
        """Once, with the card that matches, and a moment later."""
        self._watched.append((pattern, act))

    def wait_for(self, pattern, since):
        """Until a card matched."""
        sights = (each for each in self.rig.journal.sights if each.seconds >= since)
        return next((s.seconds - since for s in sights if _card_in(s.text, pattern)), _NEVER)

    def board_lag(self):
        """The longest that the pinned card went without a change, or a later one."""
        return Figure("the pinned /party lags", _NEVER if self._boards else self._lag, 30)

    async def play(self):
        rig = self.rig
        while self._plan or rig.clock.next_wake:
            wake = rig.clock.next_wake
            asleep = (wake - rig.clock.now()).total_seconds() if wake else _NEVER
            await rig.advance(max(min(asleep, self._next_act - rig.seconds), 0))
            await self._look()
            while self._next_act <= rig.seconds + 1e-3:
                heapq.heappop(self._plan)[-1]()
                await self._look()
        assert not [error for error in rig.telegram.errors if error[1] == 429]

    @property
    def _next_act(self):
        return self._plan[0][0] if self._plan else _NEVER

    async def _look(self):
        await self.rig.settle()
        journal = self.rig.journal
        for commit in journal.commits[self._commits :]:
            boards = (post for post in commit.posts if post.card.endswith(":party"))
            self._boards += ((self.rig.seconds, markup.plain(post.text)) for post in boards)
        self._look_at_board()
        for sight in journal.sights[self._sights :]:
            for pattern, act in list(self._watched):
                if card := _card_in(sight.text, pattern):
                    self._watched.remove((pattern, act))
                    self.after(_READING_SECONDS, partial(act, card))
        self._sights, self._commits = len(journal.sights), len(journal.commits)

    def _look_at_board(self):
        chats = self.rig.telegram.chats.values()
        pinned = [message.text for chat in chats for message in chat.messages if message.pinned]
        if shown := [place for place, (_, text) in enumerate(self._boards) if text in pinned]:
            self._lag = max(self._lag, self.rig.seconds - self._boards[0][0])
            del self._boards[: shown[-1] + 1]


def _card_in(text, pattern):
    return next((card for card in text.split("\n\n") if re.search(pattern, card, re.DOTALL)), "")


def _press(player, data):
    """The newest button that carries this, whatever its label has become."""
    for message in reversed(player.chat.messages):
        for button in (button for row in message.buttons for button in row):
            if re.search(data, button.data or ""):
                return player.table.telegram.press(message, player.user, button)
    raise AssertionError(f"no button carries {data}")


def _number(card):
    return re.search(r"№(\d+)", card)[1]


async def _seat(rig, system, sheet, players, kind="supergroup"):
    chat = rig.telegram.group(system, kind, owner=rig.gm.user)
    rig.telegram.promote_bot(chat, rig.gm.user)
    gm = rig.gm.at(chat)
    seated = {name: rig.player(f"Игрок {name}").at(chat) for name in NAMES[:players]}
    gm.post(f"/newgame {system}")
    for name, player in seated.items():
        player.post(f"/char {name}{sheet}")
    gm.post("/party")
    await rig.settle()
    await Timeline(rig).play()
    await rig.pass_time(120, hops=1)
    return gm, seated


async def stakes(rig, seconds, pauses=(10, 15), skills="взлом 2", at_once=False):
    """Five players stake over and over, and each rerolls a failure once."""
    _, players = await _seat(rig, "ставки", f"\nкласс: плут 2\nнавыки: {skills}", 5)
    time, chance = Timeline(rig), random.Random(0)
    staked, rerolled, closed_unseen = {}, {}, []

    def stake(player):
        mark = f"метка{len(staked)}я"
        staked[mark], latest[player] = rig.seconds, mark
        player.post(f"/stake большая {mark}")
        time.on_sight(mark, partial(read, player, mark))

    def read(player, mark, card):
        if "игра ушла дальше" in card:
            closed_unseen.append(mark)
        elif "Если принять" in card and latest[player] == mark:
            _press(player, rf"\|again {_number(card)} \d+ 1$")
            rerolled[f"{mark}.*↻"] = rig.seconds

    latest = {}
    for player in players.values():
        at = 0 if at_once else chance.uniform(0, pauses[0])
        while at < seconds:
            time.after(at, partial(stake, player))
            at += chance.uniform(*pauses)
    await time.play()
    return [
        Figure("a stake's card waits", _longest(time, staked.items()), 7),
        Figure("a reroll's result waits", _longest(time, rerolled.items()), 10),
        Figure("failures first seen closed", len(closed_unseen), 0, "cards"),
        time.board_lag(),
    ]


async def fast_stakes(rig, seconds):
    return await stakes(rig, seconds, pauses=(10, 10))


async def stakes_at_once(rig, seconds):
    """Each failure brings a tall keyboard."""
    skills = "взлом 2, скрытность 2, фехтование 1, обман 1"
    return await stakes(rig, seconds, (10, 10), skills, at_once=True)


async def topics(rig, seconds):
    """In each of three topics, a check every 30 seconds and a roll every 10."""
    gm, players = await _seat(rig, "тюрячка", ", работяга", 3, "forum")
    time, asked = Timeline(rig), {}

    def roll(player):
        asked[mark := f"метка{len(asked)}я"] = rig.seconds
        player.post(f"/roll сила {mark}")

    def check(name, player):
        asked[mark := f"метка{len(asked)}я"] = rig.seconds
        gm.at(gm.chat, player.topic).post(f"/check {name} башка 50 {mark}")
        time.on_sight(mark, partial(answer, player, mark))

    def answer(player, mark, card):
        asked[f"{mark}.*🎲"] = rig.seconds
        _press(player, rf"\|answer {_number(card)}$")

    for place, (name, seated) in enumerate(players.items()):
        player = seated.at(gm.chat, rig.telegram.open_topic(gm.chat, f"Сцена {name}"))
        for at in range(place * 3, seconds, 10):
            time.after(at, partial(roll, player))
        for at in range(place * 7 + 1, seconds, 30):
            time.after(at, partial(check, name, player))
    await time.play()
    return [Figure("a card or a result waits", _longest(time, asked.items()), 20), time.board_lag()]


async def bystander(rig, seconds):
    """Someone taps the names on `/party` once a second, while a player rolls every five."""
    gm, players = await _seat(rig, "тюрячка", ", работяга", 3)
    time, rolled, idler = Timeline(rig), {}, rig.vera.at(gm.chat)

    def roll():
        rolled[mark := f"метка{len(rolled)}я"] = rig.seconds
        players["Лом"].post(f"/roll сила {mark}")

    for at in range(seconds):
        time.after(at, partial(_press, idler, rf"\|sheet #{at % 3 + 1}$"))
    for at in range(2, seconds, 5):
        time.after(at + 0.5, roll)
    await time.play()
    return [Figure("a roll waits", _longest(time, rolled.items()), 1)]


async def brawl(rig, seconds, pause=2):
    """Eight fighters pick their moves one after another, and the GM heals between rounds."""
    gm, players = await _seat(rig, "тюрячка", ", работяга", 8)
    time, picked, ends_at = Timeline(rig), {}, rig.seconds + seconds

    def pick(round, name, player):
        picked[f"Раунд {round}: выберите.*✅ {name}|Раунд {round + 1}: выберите"] = rig.seconds
        card = next(m for m in reversed(gm.chat.messages) if f"Раунд {round}: выб" in m.text)
        victim = NAMES[NAMES.index(name) - 1]
        _, button = player.find(victim if (NAMES.index(name) + round) % 4 == 0 else "Ждать", card)
        rig.telegram.press(card, player.user, button)

    def open_round(round, _):
        if rig.seconds < ends_at:
            gm.post("/heal все полностью")
            for place, (name, player) in enumerate(players.items()):
                time.after(place * pause, partial(pick, round, name, player))
            time.on_sight(f"Раунд {round + 1}: выберите", partial(open_round, round + 1))

    time.after(0, partial(gm.post, f"/fight {' '.join(players)}"))
    time.on_sight("Раунд 1: выберите", partial(open_round, 1))
    await time.play()
    return [Figure("a ✅ mark waits", _longest(time, picked.items()), 10), time.board_lag()]


async def fast_brawl(rig, seconds):
    return await brawl(rig, seconds, pause=1)


def _longest(time, asked):
    return max(time.wait_for(pattern, since) for pattern, since in asked)


SCENARIOS = (stakes, fast_stakes, stakes_at_once, topics, bystander, brawl, fast_brawl)
