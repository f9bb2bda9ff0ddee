"""What a command can answer with. All of it is plain data: handlers never send."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from domain.game.turn import Command
from domain.game.value import Value
from tgbot.game.effects import AdoptGame, ChooseGame, Effect, OpenGame

# How many characters of a label a 360 px screen shows, by the number of buttons in the row.
LABEL_WIDTH = {1: 30, 2: 16, 3: 10, 4: 6}
MOST_BUTTONS = 100

# How a card fares at a busy table. The edits of a `live` one, which everyone is tapping, are due
# in seconds, and those of a `board` in half a minute. `reading` waits until play has been shown.
Pace = Literal["", "live", "board", "reading"]


class Button(Value):
    """A tap runs `line` as if its presser had typed it: `wound #7 2`.

    On a `Card` the line travels in the button, so it must fit 50 bytes, name things by id, and
    do nothing when run twice. The lines of an `Ask` are stored, and can be anything.
    """

    label: str
    line: str
    style: Literal["primary", "success", "danger"] | None = None
    debounced: bool = False  # One person's same tap within 3 seconds counts once.
    about: int | None = None  # A character, named on the label if the card concerns several.
    url: str | None = None  # On a `Card`: a link to open, in place of a line to run.


Keyboard = tuple[tuple[Button, ...], ...]


def keyboard(buttons: Iterable[Button], most_in_row: int = 3) -> Keyboard:
    """Rows in which no label is cut off."""
    rows: list[list[Button]] = []
    for button in buttons:
        row = [*rows[-1], button] if rows else []
        if 0 < len(row) <= most_in_row and all(len(b.label) <= LABEL_WIDTH[len(row)] for b in row):
            rows[-1] = row
        else:
            rows.append([button])
    return tuple(map(tuple, rows))


def shortened(name: str, width: int = LABEL_WIDTH[1]) -> str:
    """A name for a label. Its end is kept, since that is what tells Вертухай-А from Вертухай-Б."""
    return name if len(name) <= width else f"{name[: width - 3]}…{name[-2:]}"


class Attachment(Value):
    name: str
    path: str  # Deleted once sent.
    is_photo: bool = False


class Card(Value):
    """A message. With a `key` it edits the message that last had the key, if there is one."""

    text: str
    buttons: Keyboard = ()
    key: str = ""
    chat_wide: bool = False  # The key is the chat's, not one game's.
    scene: int | None = None  # None: where the action or the command happened.
    anew: bool = False  # Post it even though the key has a message, and move the key to it.
    refresh: bool = False  # Only an edit that nobody waits for: never posted, and sent last.
    alarm: bool = False  # Overtakes the chat's queue.
    pin: bool = False
    to_group: bool = False  # Even when it was asked for in a private chat.
    attachment: Attachment | None = None
    sole: bool = False  # With `anew`: the key's old message is edited to point down the chat.
    final: bool = False  # The key is let go, so that later refreshes edit nothing.
    postscript: bool = False  # Posted after all else that the command has to say.
    pace: Pace = ""
    whose: str = ""  # Heads its buttons in a merged message, in place of its title or number.


class Ask(Value):
    """A menu for the one who asked, or a GM. It works once, and turns into its result."""

    text: str
    options: Keyboard
    cancel: bool = True  # Off for pages, which are worth keeping as they are.
    admins_only: bool = False  # For the chat's admins, when it is not known who asked.
    pace: Pace = ""


class Prompt(Value):
    """A request for typed text, which is then appended to `line` and run."""

    text: str
    line: str
    takes_file: bool = False  # A photo or a file answers it, even with no words.


class Notice(Value):
    """A pop-up for a tap, a reply for a typed command. A menu stays as it is."""

    text: str
    of_flooding: bool = False  # It does not wait behind the messages that caused it.


class Performance(Value):
    """A command with what goes with it. If the command is refused, none of that happens."""

    command: Command | None
    then: tuple[Card, ...] = ()  # To post after the command's own.
    effects: tuple[Effect, ...] = ()
    game: OpenGame | AdoptGame | ChooseGame | None = None  # Becomes the chat's game first.
    next_line: str = ""  # To run in that game, in place of an answer.
    quotes: Mapping[str, str] = field(default_factory=dict)  # Posts for its cards, by id.
    owns_chat: bool = False  # Telegram says that the sender does.
    menu: Ask | None = None  # To post before the cards of `then`.


class Instead(Value):
    """Another command line, to be read in this one's place."""

    line: str
    secret: bool = False  # As under `/secret`.
    agreed: bool = False  # Its sender has agreed that the group will see it.
    amend: Callable[[Command], Command] | None = None  # For the command that the line comes to.
    whole_table: bool = False  # Its buttons offer those outside the scene too.
    timed: str = ""  # What the lines of its questions start with, so as to keep its deadline.


@dataclass
class Progress:
    """Marks a `Job` as so long that even its own chat goes on without it, and watches a card."""

    title: str
    report: Callable[[int, int], None] = lambda done, total: None  # The engine sets it.

    def __call__(self, done: int, total: int) -> None:
        self.report(done, total)


class Job(Value):
    """Long work, during which the game plays on. It is given a path for one file."""

    work: Callable[[Path], Awaitable["Result"]]
    download: str = ""  # The id of a Telegram file to put there first.
    progress: Progress | None = None  # Such a job is begun again if the bot is stopped in it.


Result = Command | Performance | Card | Ask | Prompt | Notice | Instead | Job


def ask_before_showing(what: str, line: str) -> Ask:
    """For a line in a private chat whose sender may not expect the group to see `what`."""
    return Ask(
        f"{what} увидят все в группе. Отправить?", ((Button("Да, в группу", f"public {line}"),),)
    )
