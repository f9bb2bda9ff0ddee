"""A command as one row. Routing, the menu, `/help` and the reference are all made from rows."""

from collections.abc import Awaitable, Callable
from types import ModuleType
from typing import Any

from domain.game.value import Value
from tgbot.game.cards import Result

# From a `Call`. It changes nothing, and may raise `Invalid`, `Ambiguous` or a refusal.
Parse = Callable[[Any], Result | Awaitable[Result]]


class Verb(Value):
    parse: Parse
    names: tuple[str, ...]  # The Latin name, then the main Russian one, then other aliases.
    summary: str = ""  # A few words for the menu. Without one, only buttons can run the verb.
    help: str = ""
    # The first is shown with every error. Tests run them all. A shared verb names only Лом.
    examples: tuple[str, ...] = ()
    gm: bool = False
    everyday: bool = False  # In the Telegram menu, and on the first page of the help.
    needs_game: bool = True
    secret: bool = False  # It may be used under `/secret`.
    # For a GM's verb: whether this `Call` is one of the few that anybody may make.
    open_to_all: Callable[[Any], bool] = lambda _: False
    literal: bool = False  # Its words are a query, in which «тайно» is a word like any other.
    track: bool = False  # It moves a number by `read_order`, and may share a line: «Рик -2, пс -1».
    rolls: bool = False  # Like `roll`, it may stand inside a post.
    takes_text: bool = False  # Like `char`, it takes all the lines below it, as they are.
    takes_file: bool = False  # So it does, if they are a file's text and no command.
    takes_due: bool = False  # A GM may end it in a deadline, as every `check` can be ended.
    yields: bool = False  # A GM named it, so it gives up any name that a shared command has.
    of_another_game: bool = False  # Its sender does not thereby join the one that is played here.

    @property
    def name(self) -> str:
        return self.names[0]


def verb(
    *names: str,
    summary: str,
    help: str = "",
    examples: tuple[str, ...] = (),
    gm: bool = False,
    everyday: bool = False,
    needs_game: bool = True,
    secret: bool = False,
    open_to_all: Callable[[Any], bool] = lambda _: False,
    literal: bool = False,
    track: bool = False,
    rolls: bool = False,
    takes_text: bool = False,
    takes_file: bool = False,
    takes_due: bool = False,
    of_another_game: bool = False,
) -> Callable[[Parse], Verb]:
    """`names` are given one by one, or in one string with spaces between them."""
    each = tuple(" ".join(names).split())
    return lambda parse: Verb(
        parse,
        each,
        summary,
        help,
        examples,
        gm,
        everyday,
        needs_game,
        secret,
        open_to_all,
        literal,
        track,
        rolls,
        takes_text,
        takes_file,
        takes_due=takes_due,
        of_another_game=of_another_game,
    )


def button_verb(name: str, *, gm: bool = False, needs_game: bool = True) -> Callable[[Parse], Verb]:
    """A verb that only buttons and prompts run. Old cards keep its lines: never change them."""
    return lambda parse: Verb(parse, (name,), gm=gm, needs_game=needs_game)


def verbs_in(*sources: ModuleType | Verb) -> tuple[Verb, ...]:
    """Each once, in the order in which they are given or written: that of the help."""
    groups = ((each,) if isinstance(each, Verb) else vars(each).values() for each in sources)
    return tuple(dict.fromkeys(one for group in groups for one in group if isinstance(one, Verb)))
