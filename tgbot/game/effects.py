"""What a command can ask for beside its events. These are plain data: the engine does them."""

from collections.abc import Callable
from typing import Any

from domain.game.refusals import Refusal
from domain.game.value import Value
from eventstore.games import GameRecord
from eventstore.writes import Write

FIRST_MEMBER = 1


class OpenGame(Value):
    """A new, empty game, whose `FIRST_MEMBER` is the sender."""

    system: str
    title: str
    topic: int = 0  # The one that it takes for itself, if not the whole chat.


class AdoptGame(Value):
    """An imported game that waits for a chat. The sender becomes its GM."""

    game_id: str
    topic: int = 0


class AlreadyAdopted(Refusal): ...


class ChooseGame(Value):
    record: GameRecord


class KeepPost(Value):
    id: str
    author: int
    text: str
    message: int = 0  # The group's message, whose edits it then follows.


class KeepPicture(Value):
    id: str
    author: int
    content: bytes


class SetRecording(Value):
    on: bool


class FollowBoard(Value):
    """Keep the `/party` card current from now on."""


class SetMenu(Value):
    """Put this presenter's commands, or none, in the game's place in its chat's menu."""

    presenter: Any


class Store(Value):
    """Any other change to games, chats or people. All that is cached is read again after it."""

    change: Callable[[Write], None]


Effect = KeepPost | KeepPicture | SetRecording | FollowBoard | SetMenu | Store
