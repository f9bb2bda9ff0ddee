"""Dice that can be checked: each face follows from a secret whose hash was published first."""

import hmac
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Protocol

_RANGE = 2**32


class Dice(Protocol):
    def face(self, commitment: str, index: int, sides: int) -> int: ...

    def commit(self) -> str:
        """Make a fresh secret, and give its hash."""

    def reveal(self, commitment: str) -> str | None:
        """Give the secret up for good. None if it was never here, as after an import."""

    @property
    def seeds(self) -> Mapping[str, str]:
        """The live secrets by their hashes, to be kept apart from the log."""


def commitment_of(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def face_of(seed: str, index: int, sides: int) -> int:
    """HMAC-SHA256 of `index:attempt`, drawn again if it would favour the low faces."""
    fair_below = _RANGE - _RANGE % sides
    attempt = 0
    while (number := _drawn(seed, index, attempt)) >= fair_below:
        attempt += 1
    return number % sides + 1


def _drawn(seed: str, index: int, attempt: int) -> int:
    return int.from_bytes(hmac.digest(seed.encode(), b"%d:%d" % (index, attempt), "sha256")[:4])


class KeyedDice:
    def __init__(self, seeds: Mapping[str, str], new_seed: Callable[[], str]) -> None:
        self.seeds = dict(seeds)
        self._new_seed = new_seed

    def face(self, commitment: str, index: int, sides: int) -> int:
        return face_of(self.seeds[commitment], index, sides)

    def commit(self) -> str:
        seed = self._new_seed()
        self.seeds[commitment_of(seed)] = seed
        return commitment_of(seed)

    def reveal(self, commitment: str) -> str | None:
        return self.seeds.pop(commitment, None)
