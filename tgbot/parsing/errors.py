"""The two ways in which typed arguments fail to become a command."""

from collections.abc import Iterable

QUOTED_LENGTH = 40


class Invalid(Exception):
    """The text is wrong. `reason` names the cause; the caller adds a working example."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Ambiguous(Exception):
    """The text can be read in several ways, so the person has to choose.

    An option is a button's label and the whole argument text, rewritten so that this doubt is
    gone. A tap parses that text afresh, which may raise the next doubt.
    """

    def __init__(self, question: str, options: Iterable[tuple[str, str]]) -> None:
        super().__init__(question)
        self.question = question
        self.options = tuple(options)


class Reworded(Ambiguous):
    """No doubt at all: the text is understood once it is put this way, and is read again at once.

    `more` are whole command lines that it held too. All are carried out as one action.
    """

    def __init__(self, args: str, *more: str) -> None:
        super().__init__("Так?", [(quote(args), args)])
        self.reworded, self.more = args, more


def quote(typed: str) -> str:
    """Someone's words as a refusal or a question shows them: on one line, and short."""
    line = " ".join(typed.split())
    return f"«{line}»" if len(line) <= QUOTED_LENGTH else f"«{line[:QUOTED_LENGTH]}…»"
