"""What the table can be waiting for, and until when. `dues` has the rules."""

from dataclasses import field
from datetime import datetime

from domain.game.value import Value

REQUEST, POST = "request", "post"


class Wait(Value):
    """A request for rolls or posts, a round, or something else that a system waits for."""

    kind: str
    id: int  # The number of the action that opened it.
    round: int = 0

    @property
    def key(self) -> str:
        return f"{self.kind}.{self.id}.{self.round}"


class Due(Value):
    """A deadline on the real calendar. It counts only while somebody owes what it is for."""

    wait: Wait
    scene: int
    at: datetime
    number: int  # Of the action that set it.
    since: datetime  # Nothing rings before this.
    words: str = ""  # As typed, if they might have been the end of a reason instead.
    reminded: bool = False
    reported: bool = False  # The GM has been told that it is over.


class PostRequest(Value):
    id: int
    scene: int
    awaited: tuple[int, ...]
    reason: str = ""
    left_out: dict[int, str] = field(default_factory=dict)  # As a request for rolls has.
    cast_of: str = ""  # The name of the scene, if «все» meant its cast.
