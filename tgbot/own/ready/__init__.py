"""The ready-made rules: the choices of a free game, and examples for a GM to edit."""

from functools import cache
from pathlib import Path

from domain.own.rulebook.model import Rulebook
from tgbot.own.reading.book import read_rulebook

# In the order of their buttons. A button's line keeps the key, so none may change.
READY = ("d100-under", "d100-plus", "d20", "2d6", "d6-pool", "fate")


def file_of(key: str) -> Path:
    return Path(__file__).with_name(f"{key}.yaml")


@cache
def ready_made(key: str) -> Rulebook:
    """Its `title` fits a button, and its `description` says how dice are rolled."""
    return read_rulebook(file_of(key).read_bytes())
