"""Changes as plain data, and the one transaction that applies many at once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Executable, bindparam, delete, insert

from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.schema import handled, inbox

Values = Mapping[str, Any]

_KEEP = upsert(inbox)
_CLAIM = insert(handled)
_RELEASE = delete(inbox).where(inbox.c.key == bindparam("key"))


@dataclass
class Write:
    """Steps that stand or fall together.

    A commit runs each statement once, for all the writes that use it, so the steps of a write
    must not depend on their order.
    """

    steps: list[tuple[Executable, Values]] = field(default_factory=list)
    kept: dict[str, Values] = field(default_factory=dict)  # Inputs to hold until handled.
    claimed: dict[str, Values] = field(default_factory=dict)  # A second claim is `Rejected`.
    released: set[str] = field(default_factory=set)  # Inputs to hold no longer.
    erases: bool = False  # What it deletes must stay in no file.

    def add(self, statement: Executable, /, **values: Any) -> None:
        self.steps.append((statement, values))


async def commit(db: Database, writes: Iterable[Write]) -> None:
    kept: dict[str, Values] = {}
    released: set[str] = set()
    batches: dict[Executable, list[Values]] = {_CLAIM: []}
    erases = False
    for write in writes:
        erases |= write.erases
        kept |= write.kept
        released |= write.released
        batches[_CLAIM] += write.claimed.values()
        for statement, values in write.steps:
            batches.setdefault(statement, []).append(values)
    # An input that is handled in the commit that was to store it never touches the inbox.
    batches[_KEEP] = [values for key, values in kept.items() if key not in released]
    batches[_RELEASE] = [{"key": key} for key in released if key not in kept]
    await db.apply(batches)
    if erases:
        await db.scrubber.scrub()
