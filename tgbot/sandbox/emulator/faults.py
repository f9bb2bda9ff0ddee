"""What can go wrong between the bot and Telegram."""

import math
from collections import defaultdict, deque
from datetime import datetime, timedelta
from enum import Enum, auto

from tgbot.sandbox.emulator.errors import too_many_requests
from tgbot.sandbox.emulator.model import Chat

DELAY_SECONDS = 8
RETRY_AFTER_SECONDS = 5


class Fault(Enum):
    LOST_REQUEST = auto()  # the connection drops before the call takes effect
    LOST_RESPONSE = auto()  # the call takes effect, then the connection drops
    DELAY = auto()  # the call takes effect DELAY_SECONDS later, by the clock
    FLOOD = auto()  # 429, retry after RETRY_AFTER_SECONDS
    SERVER_ERROR = auto()  # 500
    BAD_GATEWAY = auto()  # a proxy's HTML page


class FloodBudget:
    """Telegram's published limits, each as so many calls in a sliding window of seconds."""

    GROUP = 20, 60
    PRIVATE = 20, 20
    OVERALL = 30, 1

    def __init__(self) -> None:
        self._calls: defaultdict[Chat | None, deque[datetime]] = defaultdict(deque)

    def spend(self, chat: Chat, now: datetime) -> None:
        limits = {chat: self.PRIVATE if chat.kind == "private" else self.GROUP, None: self.OVERALL}
        for scope, (count, seconds) in limits.items():
            calls, window = self._calls[scope], timedelta(seconds=seconds)
            while calls and calls[0] + window <= now:
                calls.popleft()
            if len(calls) >= count:
                raise too_many_requests(math.ceil((calls[0] + window - now).total_seconds()))
        for scope in limits:
            self._calls[scope].append(now)
