"""Commands that read and move a game's log."""

import sys
from datetime import UTC, datetime
from typing import Annotated

import typer

from domain.game.events import GM
from tgbot.chronicle.export import Format, write_export
from tgbot.chronicle.export_source import Source
from tgbot.cli.common import find_game, job, log_of, open_store, progress
from tgbot.game.catalogue import Catalogue

commands = typer.Typer()


@commands.command("export")
@job
async def export(
    game: Annotated[str, typer.Argument(metavar="ИГРА", help="Код или название из sotka games.")],
    format: Annotated[
        Format, typer.Option("--format", "-f", case_sensitive=False, help="Вид файла.")
    ] = Format.JSON,
) -> None:
    """Выгрузить игру в стандартный вывод, со всеми тайнами."""
    async with open_store() as db:
        record = await find_game(db, game)
        log = log_of(db, record)
        head, presenter = await log.head(), _catalogue().presenters[record.system]
        with progress("Выгружаю", head.seq) as advance:
            now = datetime.now(UTC)
            source = Source(log, presenter, head, GM, now, record.chat_id, progress=advance)
            await write_export(source, format, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _catalogue() -> Catalogue:
    """Loading the commands also registers the wording of every event."""
    from tgbot.commands import catalogue_of
    from tgbot.systems import PRESENTERS

    return catalogue_of(PRESENTERS)
