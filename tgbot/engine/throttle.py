"""Limits on one person: commands a minute, and a pad's button tapped twice."""

from collections import deque
from datetime import datetime, timedelta
from enum import Enum, auto

from cachetools import LRUCache

COMMANDS_A_MINUTE = 30
OVERLOADED = "Чат перегружен: Telegram пропускает 20 сообщений в минуту. Повторите через минуту."
_MINUTE = timedelta(minutes=1)
_BOUNCE = timedelta(seconds=3)
_PEOPLE_KEPT = 10_000


class Allowance(Enum):
    GRANTED = auto()
    JUST_SPENT = auto()
    SPENT = auto()


class Throttle:
    def __init__(self, *, limits_commands: bool) -> None:
        self._limits_commands = limits_commands
        self._commands: LRUCache[int, deque[datetime]] = LRUCache(_PEOPLE_KEPT)
        self._warned: LRUCache[int, datetime] = LRUCache(_PEOPLE_KEPT)
        self._taps: LRUCache[tuple[int, str], datetime] = LRUCache(_PEOPLE_KEPT)

    def command(self, user_id: int, sent: datetime) -> Allowance:
        """By when it was sent, so that a backlog after an outage is not taken for a flood."""
        if not self._limits_commands:
            return Allowance.GRANTED
        recent = self._commands.setdefault(user_id, deque(maxlen=COMMANDS_A_MINUTE))
        if len(recent) < COMMANDS_A_MINUTE or sent - recent[0] >= _MINUTE:
            recent.append(sent)
            return Allowance.GRANTED
        if user_id in self._warned and sent - self._warned[user_id] < _MINUTE:
            return Allowance.SPENT
        self._warned[user_id] = sent
        return Allowance.JUST_SPENT

    def bounced(self, user_id: int, button: str, now: datetime) -> bool:
        last = self._taps.get((user_id, button))
        if last and now - last < _BOUNCE:
            return True
        self._taps[user_id, button] = now
        return False
