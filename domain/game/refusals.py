"""Why a command cannot be carried out. The wording is the bot's business."""

from dataclasses import dataclass
from typing import dataclass_transform


@dataclass_transform()
class Refusal(Exception):
    """Raised inside a rule; `decide` hands it back as a value."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(cls, unsafe_hash=True)


class GmOnly(Refusal): ...


class GameOver(Refusal): ...


class GameUnderWay(Refusal): ...


class NoCharacter(Refusal): ...


class NothingChanges(Refusal): ...


class NoSuchCharacter(Refusal): ...


class AimedAtSelf(Refusal): ...


class NotYours(Refusal):
    character: int


class Dead(Refusal):
    character: int


class Retired(Refusal):
    character: int


class StillOffStage(Refusal):
    """Not a no: the GM is asked whether to bring them on."""

    characters: tuple[int, ...]


class TooMany(Refusal):
    what: str
    limit: int


class TooLong(Refusal):
    what: str
    limit: int


class OutOfRange(Refusal):
    low: int
    high: int


class NoSuchAction(Refusal):
    number: int
