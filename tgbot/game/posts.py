"""A message as the command lines that it holds, and the prose around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from domain.game import limits
from tgbot.game.catalogue import AnyPresenter, Catalogue
from tgbot.game.verbs import Verb
from tgbot.parsing.invocation import Invocation
from tgbot.parsing.posts import Spot, Where
from tgbot.parsing.text import clean_but_for_tabs, with_bars

MOST_COMMANDS = 10
_BRACKETS = re.compile(r"\[\[(.*?)\]\]")
_IN_PROSE = (Where.SENTENCE, Where.BRACKETS)
_SECRET = "secret "
_WORDS_OF_ARGUMENTS = 2  # More than these under a roll are its reason.


class Typed(NamedTuple):
    line: str
    start: int
    end: int
    rolls: bool = False


class Post(NamedTuple):
    text: str
    commands: list[Typed]

    @property
    def has_prose(self) -> bool:
        taken = 0
        for command in self.commands:
            if self.text[taken : command.start].strip():
                return True
            taken = command.end
        return bool(self.text[taken:].strip())

    @property
    def rolls(self) -> list[Typed]:
        return [each for each in self.commands if each.rolls]

    def parts(self) -> list[list[str]]:
        """Rolls that follow one another are answered together; any other command alone."""
        parts: list[list[Typed]] = []
        for command in self.commands:
            if parts and command.rolls and parts[-1][-1].rolls:
                parts[-1].append(command)
            else:
                parts.append([command])
        return [[command.line for command in part] for part in parts]


class PostReader(NamedTuple):
    catalogue: Catalogue
    presenter: AnyPresenter | None
    private: bool = False  # There, every command is ours.

    def read(
        self, text: str, spots: Sequence[Spot], *, keeps_prose: bool = False, typed: str = ""
    ) -> Post:
        """With `keeps_prose`, what stands under an opening roll is a post and not its reason.

        `typed` is the text before it was cleaned: a pasted form needs its tabs.
        """
        ours = list(self._ours(text, spots))
        commands: list[Typed] = []
        for place, (spot, verb) in enumerate(ours):
            following = ours[place + 1][0].start if place + 1 < len(ours) else len(text)
            rolls, end = _rolls(verb), min(spot.end, following)
            if _takes_text(verb, text[spot.end :]):
                end = len(text)
            elif (
                spot.where is not Where.BRACKETS and not rolls and ours[0][0].where is Where.OPENING
            ):
                # Its arguments may go on below, up to the next line that has a command.
                below = text.rfind("\n", 0, following) if following < len(text) else following
                end = max(end, below)
            args = self._arguments(text, spot, end, verb)
            if "\t" in typed and _takes_a_form(verb):
                start = len(text.rstrip()) - len(args)
                args = with_bars(clean_but_for_tabs(typed)[start:]).strip()
            if rolls and spot.where is Where.OPENING and len(ours) == 1:
                args, end = _with_lines_below(args, text, end, keeps_prose)
            command = spot.command
            line = self._line(command if args == command.args else replace(command, args=args))
            if spot.where in _IN_PROSE and commands and commands[-1].line.startswith(_SECRET):
                line = _SECRET + line.removeprefix(_SECRET)  # It stands in a secret's own text.
            commands.append(Typed(line, spot.start, end, rolls))
        return Post(text, commands)

    def answer(self, line: str, text: str, typed: str) -> Post:
        """The text as an answer to the prompt whose line this is."""
        verb = self.catalogue.find(line.partition(" ")[0], self.presenter)
        args = with_bars(typed) if _takes_a_form(verb) else text
        return Post(text, [Typed(f"{line} {args}", 0, len(text))])

    def _ours(self, text: str, spots: Sequence[Spot]) -> Iterator[tuple[Spot, Verb | None]]:
        taken = 0
        for spot in spots:
            verb = self._verb(spot.command)
            if spot.start < taken or not self._acts(text, spot, verb):
                continue
            yield spot, verb
            if _takes_text(verb, text[spot.end :]):
                return
            # Brackets are a roll of their own only after a roll that has arguments without them.
            alone = spot.where is Where.BRACKETS or spot.command.args.startswith("[[")
            taken = spot.end if alone or not _rolls(verb) else spot.start

    def _acts(self, text: str, spot: Spot, verb: Verb | None) -> bool:
        if _rolls(verb):
            # Where there is no game, only dice can be meant by brackets.
            in_vain = spot.where is Where.BRACKETS and not self.presenter
            return not in_vain or any(map(str.isdigit, spot.command.args))
        if spot.where is Where.LINE and text[spot.start + 1] == " ":
            return False
        return spot.where in (Where.OPENING, Where.LINE) and bool(self._line(spot.command))

    def _arguments(self, text: str, spot: Spot, end: int, verb: Verb | None) -> str:
        if spot.where is Where.BRACKETS:
            return spot.command.args
        start = len(text[: spot.end].rstrip()) - len(spot.command.args)
        args = text[start:end].strip()
        if "[[" not in args or _takes_text(verb, text[spot.end :]):
            return args
        return _BRACKETS.sub(r"\1", args)

    def _line(self, command: Invocation) -> str:
        return self.catalogue.typed_names(self.presenter).line_for(command, private=self.private)

    def _verb(self, command: Invocation) -> Verb | None:
        """Under `/secret`, that of the command which is to be secret."""
        name, _, args = self._line(command).partition(" ")
        systems = (self.presenter, *self.catalogue.presenters.values())
        verb = next(filter(None, (self.catalogue.find(name, each) for each in systems)), None)
        if verb is None or verb.name != "secret" or not (words := args.lstrip("/").split()):
            return verb
        inner = self._line(Invocation(words[0])).partition(" ")[0]
        return (inner != "unknown" and self.catalogue.find(inner, self.presenter)) or verb


def _rolls(verb: Verb | None) -> bool:
    return verb is not None and (verb.rolls or verb.name == "roll")


def _takes_text(verb: Verb | None, below: str) -> bool:
    if verb and verb.takes_file:
        return ":" in below and not below.lstrip().startswith("/")
    return verb is not None and (verb.takes_text or _takes_a_form(verb))


def _takes_a_form(verb: Verb | None) -> bool:
    return verb is not None and verb.name in ("char", "npc")


def _with_lines_below(args: str, text: str, end: int, keeps_prose: bool) -> tuple[str, int]:
    """A message that is one roll may have its arguments, or its reason, on the next lines."""
    below = text[end:].strip()
    if not args or len(below.split()) <= _WORDS_OF_ARGUMENTS:
        whole = f"{args}\n{below}".strip()
    elif keeps_prose:
        return args, end
    else:
        whole = f"{args} — {below}"
    return (whole, len(text)) if len(whole) <= limits.REASON or not below else (args, end)
