"""What the commands share: the store, progress bars, and failures told in one line.

@commands.command()
@job
async def count(game: str) -> None:
    async with open_store() as db:
        record = await find_game(db, game)
"""

import asyncio
import errno
import signal
import socket
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from domain.game.state import name_key
from domain.systems import SYSTEMS
from eventstore import games
from eventstore.database import Database
from eventstore.migrate import migrate
from eventstore.orphans import sweep_orphans
from tgbot.cli import INTERRUPTED
from tgbot.cli.failures import explain
from tgbot.runtime.logs import start_logging
from tgbot.settings import Settings, SetupError, load_settings

if TYPE_CHECKING:
    from tgbot.game.catalogue import Catalogue

P = ParamSpec("P")

# The systems that the commands know and pass on. `catalogue` gives their wording.
RULES = SYSTEMS

_REPORT_SECONDS = 3


def job(command: Callable[P, Awaitable[None]]) -> Callable[P, None]:
    """Let Typer call a coroutine. Raise `SetupError` in it to fail with that line."""

    @wraps(command)
    def call(*args: P.args, **kwargs: P.kwargs) -> None:
        async def interruptible() -> None:
            if task := asyncio.current_task():
                on_stop_signals(task.cancel)
            await command(*args, **kwargs)

        with one_line_failures():
            asyncio.run(interruptible())

    return call


@contextmanager
def one_line_failures() -> Iterator[None]:
    try:
        yield
    except (asyncio.CancelledError, KeyboardInterrupt):
        typer.echo("Прервано.", err=True)
        raise typer.Exit(INTERRUPTED) from None
    except Exception as error:
        # Typer itself stays quiet when a reader such as `head` has had enough.
        if getattr(error, "errno", None) == errno.EPIPE or not (line := explain(error)):
            raise
        typer.echo(line, err=True)
        raise typer.Exit(1) from None


def on_stop_signals(stop: Callable[[], object]) -> None:
    """The first Ctrl-C or SIGTERM calls `stop`; a second one ends the process at once."""
    loop = asyncio.get_running_loop()
    signals = (signal.SIGINT, signal.SIGTERM)

    def handle() -> None:
        for number in signals:
            loop.remove_signal_handler(number)
            signal.signal(number, signal.SIG_DFL)
        stop()

    # Windows has no such handlers, and there asyncio cancels the main task on Ctrl-C.
    with suppress(NotImplementedError):
        for number in signals:
            loop.add_signal_handler(number, handle)


def is_free(host: str, port: int) -> bool:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError:
        return False
    return True


def catalogue() -> "Catalogue":
    """The wording is slow to import, so only the commands that speak it ask for this."""
    from tgbot.systems import PRESENTERS, catalogue_of

    return catalogue_of(PRESENTERS)


def configured() -> Settings:
    """The operator's settings, with logging set up to hide the secrets among them."""
    settings = load_settings()
    start_logging(settings)
    return settings


@asynccontextmanager
async def open_store() -> AsyncIterator[Database]:
    """The configured database, migrated."""
    async with Database(configured().database) as db:
        await migrate(db)
        await sweep_orphans(db)
        yield db


async def find_game(db: Database, typed: str) -> games.GameRecord:
    """By its id, or by a title that only one game has."""
    wanted, records = name_key(typed.strip()), await games.every_game(db)
    found = [record for record in records if record.id == wanted]
    found = found or [record for record in records if name_key(record.title) == wanted]
    if len(found) == 1:
        return found[0]
    if found:
        ids = ", ".join(record.id for record in found)
        raise SetupError(f"Игр с названием «{typed}» несколько. Укажите код нужной: {ids}.")
    raise SetupError(f"Игры «{typed}» нет. Список игр покажет sotka games.")


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """A bar on standard error. Call what it yields with `done`, or with `done, total`."""
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        # Rich would otherwise take over standard output, where an export is being written.
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
    task, reported = bar.add_task(label, total=total), time.monotonic()

    def advance(done: int, total: int | None = None) -> None:
        nonlocal reported
        bar.update(task, completed=done, total=total)
        # A log file cannot show a bar, so it gets a line now and then.
        if bar.disable and time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            typer.echo(f"{label}: {bar.tasks[0].percentage:.0f}%", err=True)

    with bar:
        yield advance
