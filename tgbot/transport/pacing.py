"""Staying inside Telegram's flood limits."""

from dataclasses import dataclass
from datetime import datetime

from cachetools import LRUCache

# A burst of 7, one more for an alarm, and 12 a minute never make more than a group's 20 a minute,
# and a waiting card is at most 5 seconds from its turn.
GROUP_BURST, GROUP_SECONDS = 7, 5.0
# Burst included, a private chat stays under a message a second over any 20 seconds.
_PRIVATE_BURST, _PRIVATE_SECONDS = 5, 1.4
_OVERALL_BURST, _OVERALL_SECONDS = 5, 1 / 25


@dataclass
class Budget:
    """A token bucket."""

    burst: int
    seconds_each: float
    tokens: float
    at: datetime

    def wait(self, now: datetime, needed: int = 1) -> float:
        """Seconds until this many tokens are in hand."""
        earned = max((now - self.at).total_seconds(), 0) / self.seconds_each
        self.tokens, self.at = min(self.tokens + earned, self.burst), now
        wait = (needed - self.tokens) * self.seconds_each
        return wait if wait > 1e-3 else 0

    def spend(self) -> None:
        self.tokens -= 1


class Pacer:
    def __init__(self, now: datetime) -> None:
        self._overall = Budget(_OVERALL_BURST, _OVERALL_SECONDS, _OVERALL_BURST, now)
        self._chats: LRUCache[int, Budget] = LRUCache(10_000)

    def wait(self, chat: int, now: datetime, needed: int) -> float:
        if chat not in self._chats:
            burst, seconds = (
                (GROUP_BURST, GROUP_SECONDS) if chat < 0 else (_PRIVATE_BURST, _PRIVATE_SECONDS)
            )
            self._chats[chat] = Budget(burst, seconds, burst, now)
        return max(self._chats[chat].wait(now, needed), self._overall.wait(now))

    def spend(self, chat: int) -> None:
        self._chats[chat].spend()
        self._overall.spend()

    def refund(self, chat: int) -> None:
        """For a letter that turned out to need no call."""
        for budget in self._chats.get(chat), self._overall:
            if budget:
                budget.tokens += 1
