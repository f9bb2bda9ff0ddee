"""What buttons carry. Anyone can send any of it, so it grants nothing that typing would not."""

from aiogram.filters.callback_data import CallbackData

CANCEL = -1


class Tap(CallbackData, prefix="t", sep="|"):
    game: str | None  # The game's button key. None on a card that needs no game.
    debounced: bool
    line: str


class Choice(CallbackData, prefix="q", sep="|"):
    question: str
    option: int
