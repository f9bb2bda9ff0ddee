"""Staying inside Telegram's flood limits, and what each kind of letter may take of them."""

from collections import deque
from datetime import datetime
from enum import Enum
from typing import NamedTuple

from cachetools import LRUCache

from tgbot.transport.letters import Post


class Limit(NamedTuple):
    """At most `calls` in any `seconds`, spent so that the next is never more than `gap` away."""

    calls: int
    seconds: float
    gap: float

    @property
    def burst(self) -> int:
        return self.calls - int(self.seconds / self.gap)


# The odd second allows for Telegram's clock. Four turns at this gap come within 20 seconds.
GROUP = Limit(20, 61, 4.75)
_PRIVATE = Limit(20, 21, 1.4)
_OVERALL = Limit(25, 1, 0.05)
# A card may be held this long, for each topic that waits, to let something overdue through.
PLAY_WAITS_SECONDS = 6.25


class Urgency(Enum):
    """Most urgent first. By a letter's age in seconds, how many calls it must leave in hand."""

    ALARM = ((0, -1),)
    REFUSAL = ((0, 0),)
    PLAY = ((0, 1), (PLAY_WAITS_SECONDS, 0))
    MARK = ((0, 2), (5, 0))
    BOARD = ((0, 5), (4, 3), (15, 0))
    CALL = ((0, 3), (10, 1))
    READING = ((0, 4), (4, 2), (20, 1))
    TIDYING = ((0, 3), (20, 1))

    def __init__(self, *steps: tuple[float, int]) -> None:
        self.steps = steps

    @property
    def is_awaited(self) -> bool:
        """The table cannot play on without it. All the rest are chores."""
        return self in _AWAITED

    def spare(self, age: float) -> int:
        return min(spare for since, spare in self.steps if since <= age)


_AWAITED = (Urgency.ALARM, Urgency.REFUSAL, Urgency.PLAY)
_BY_PACE = {
    "refusal": Urgency.REFUSAL,
    "board": Urgency.BOARD,
    "call": Urgency.CALL,
    "reading": Urgency.READING,
}


def urgency_of(post: Post) -> Urgency:
    if post.alarm:
        return Urgency.ALARM
    if post.pace in _BY_PACE:
        return _BY_PACE[post.pace]
    if post.refresh:
        return Urgency.MARK if post.pace == "live" else Urgency.TIDYING
    return Urgency.PLAY


class Budget:
    """The latest calls. Unlike a token bucket, it lets a busy table spend the whole limit."""

    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self.made: deque[float] = deque(maxlen=limit.calls)  # The latest first.

    def wait(self, now: float, spare: int = 0) -> float:
        """Until a call leaves room for `spare` more at once, and for one every gap after it."""
        calls, seconds, gap = self._limit
        free_at = self.made[-1] + seconds if len(self.made) == calls else now
        for spent, at in enumerate(self.made, start=1):
            # Until the call made `at` leaves the window, what is left of the limit must do.
            free_at = max(free_at, at + seconds - max(calls - spent - spare, 0) * gap)
        return free_at - now if free_at - now > 1e-3 else 0


class Pacer:
    def __init__(self) -> None:
        self._overall = Budget(_OVERALL)
        self._chats: LRUCache[int, Budget] = LRUCache(10_000)

    def wait(self, chat: int, now: datetime, spare: int) -> float:
        return self._budget(chat).wait(now.timestamp(), spare)

    def in_hand(self, chat: int, now: datetime) -> int:
        """How many calls play could make at once."""
        return sum(not self.wait(chat, now, spare) for spare in range(1, GROUP.burst))

    def wait_overall(self, now: datetime) -> float:
        return self._overall.wait(now.timestamp())

    def spend(self, chat: int, now: datetime) -> None:
        for budget in self._budget(chat), self._overall:
            budget.made.appendleft(now.timestamp())

    def answered(self, chat: int, now: datetime) -> None:
        """Telegram may have counted a slow call as late as its answer."""
        if made := self._budget(chat).made:
            made[0] = now.timestamp()

    def distrust(self, group: int, at: datetime) -> None:
        """An earlier process was sending to it as late as this, and may have spent its burst."""
        if group not in self._chats:
            self._budget(group).made.extend([at.timestamp()] * GROUP.burst)

    def _budget(self, chat: int) -> Budget:
        if chat not in self._chats:
            self._chats[chat] = Budget(GROUP if chat < 0 else _PRIVATE)
        return self._chats[chat]
