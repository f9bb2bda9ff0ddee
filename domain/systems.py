"""The rule systems, by their stored keys."""

from typing import Any

from domain.game.system import System
from domain.own.system import OWN
from domain.prison.system import PRISON
from domain.stakes.system import STAKES

SYSTEMS: dict[str, System[Any]] = {system.key: system for system in (PRISON, STAKES, OWN)}
