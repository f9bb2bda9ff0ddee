"""Limits on one person: commands and readings a minute, and a pad's button tapped twice."""

from collections import deque
from datetime import datetime, timedelta
from enum import Enum, auto

from cachetools import LRUCache

COMMANDS_A_MINUTE = 30
READINGS_A_MINUTE = 12  # In groups, whose 20 messages a minute are everyone's.
TOO_FAST = f"Больше {COMMANDS_A_MINUTE} команд в минуту я не принимаю. Подождите немного."
READS_TOO_FAST = (
    f"В группе я показываю одному человеку не больше {READINGS_A_MINUTE} листов и страниц в "
    "минуту, чтобы не задерживать игру. Подождите немного или читайте в личном чате со мной."
)
OVERLOADED = "Чат перегружен: Telegram пропускает 20 сообщений в минуту. Повторите через минуту."
_MINUTE = timedelta(minutes=1)
_BOUNCE = timedelta(seconds=3)
_STILL_IN_SIGHT = timedelta(seconds=30)
_PEOPLE_KEPT = 10_000


class Allowance(Enum):
    GRANTED = auto()
    JUST_SPENT = auto()
    SPENT = auto()


class Quota:
    """So many a minute for each person, then one notice, then silence."""

    def __init__(self, a_minute: int) -> None:
        self._most = a_minute
        self._recent: LRUCache[int, deque[datetime]] = LRUCache(_PEOPLE_KEPT)
        self._warned: LRUCache[int, datetime] = LRUCache(_PEOPLE_KEPT)

    def take(self, user_id: int, at: datetime) -> Allowance:
        recent = self._recent.setdefault(user_id, deque(maxlen=self._most))
        if len(recent) < self._most or at - recent[0] >= _MINUTE:
            recent.append(at)
            return Allowance.GRANTED
        if user_id in self._warned and at - self._warned[user_id] < _MINUTE:
            return Allowance.SPENT
        self._warned[user_id] = at
        return Allowance.JUST_SPENT


class Throttle:
    def __init__(self, *, limits_commands: bool) -> None:
        self.limits_commands = limits_commands
        self.readings = Quota(READINGS_A_MINUTE)
        self._commands = Quota(COMMANDS_A_MINUTE)
        self._taps: LRUCache[tuple[int, str], datetime] = LRUCache(_PEOPLE_KEPT)
        self._posted: LRUCache[tuple[int, str], datetime] = LRUCache(_PEOPLE_KEPT)

    def command(self, user_id: int, sent: datetime) -> Allowance:
        """By when it was sent, so that a backlog after an outage is not taken for a flood."""
        return self._commands.take(user_id, sent) if self.limits_commands else Allowance.GRANTED

    def bounced(self, user_id: int, button: str, now: datetime) -> bool:
        return _is_repeated(self._taps, (user_id, button), now, _BOUNCE)

    def is_still_in_sight(self, chat: int, card: str, now: datetime) -> bool:
        """Whether the card was posted just now. If not, it is taken to be posted now."""
        return _is_repeated(self._posted, (chat, card), now, _STILL_IN_SIGHT)


def _is_repeated(
    times: LRUCache[tuple[int, str], datetime], key: tuple[int, str], now: datetime, span: timedelta
) -> bool:
    if (last := times.get(key)) and now - last < span:
        return True
    times[key] = now
    return False
