"""The commands that read a game back."""

from tgbot.game.verbs import Verb

VERBS: tuple[Verb, ...] = ()
