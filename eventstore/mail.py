"""Release 1.0's name for `inbox` and `outbox`."""

from datetime import datetime

from eventstore import inbox, questions
from eventstore.inbox import *  # noqa: F403
from eventstore.outbox import *  # noqa: F403
from eventstore.writes import Write


def expire(write: Write, now: datetime) -> None:  # type: ignore[no-redef]
    inbox.expire(write, now)
    questions.expire(write, now)
