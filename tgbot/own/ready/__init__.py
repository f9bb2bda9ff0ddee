"""The ready-made rules: the choices of a free game, and examples for a GM to edit."""

from functools import cache
from importlib.resources import files

from domain.own.rulebook.model import Rulebook
from tgbot.own.reading.book import read_rulebook

# In the order of their buttons. A button's line keeps the key, so none may change.
READY = ("d100-under", "d100-plus", "d20", "2d6", "d6-pool", "fate")


@cache
def ready_made(key: str) -> Rulebook:
    """Its `title` fits a button, and its `description` says how dice are rolled."""
    return read_rulebook(files(__name__).joinpath(f"{key}.yaml").read_bytes())
