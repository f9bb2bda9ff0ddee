"""Commands that move a game's log, and check one."""

import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

import typer

from domain.game.dice import KeyedDice
from domain.game.events import GM
from eventstore.log import log_of
from tgbot.chronicle.export.formats import Format
from tgbot.chronicle.importing.reader import LogFile
from tgbot.chronicle.importing.verify import DiceAudit
from tgbot.cli.common import (
    RULES,
    catalogue,
    find_game,
    job,
    one_line_failures,
    open_store,
    progress,
)
from tgbot.settings import SetupError

commands = typer.Typer()

LogPath = Annotated[
    Path, typer.Argument(metavar="ФАЙЛ", help="Журнал от /export json или sotka export.")
]


@commands.command("export")
@job
async def export(
    game: Annotated[str, typer.Argument(metavar="ИГРА", help="Код или название из sotka games.")],
    part: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ЧАСТЬ]", help="Для html и bbcode: сцена Двор, глава 2, сессия 3."),
    ] = None,
    format: Annotated[
        Format, typer.Option("--format", "-f", case_sensitive=False, help="Вид файла.")
    ] = Format.JSON,
) -> None:
    """Выгрузить игру в стандартный вывод, со всеми тайнами."""
    from tgbot.chronicle.export.part import NO_LOG_OF_A_PART, part_of, read_part
    from tgbot.chronicle.export.source import Source
    from tgbot.chronicle.export.writers import write_export
    from tgbot.chronicle.history.transcript import in_a_terminal
    from tgbot.game.stage import stage_for

    if part and format is Format.JSON:
        raise SetupError(NO_LOG_OF_A_PART)
    async with open_store() as db:
        record = await find_game(db, game)
        log = log_of(db, record, RULES)
        presenter, head = catalogue().presenters[record.system], await log.head()
        now = datetime.now(UTC)
        stage = stage_for(presenter, head.game, GM, {}, now)
        with in_a_terminal():
            only = part_of(read_part(" ".join(part or ()), stage), stage)
        with progress("Выгружаю", head.seq) as advance:
            source = Source(
                log, presenter, head, GM, now, record.chat_id, progress=advance, part=only
            )
            await write_export(source, format, sys.stdout.buffer)
    sys.stdout.buffer.flush()


@commands.command("import")
@job
async def import_game(file: LogPath) -> None:
    """Создать из журнала новую игру, на паузе и пока без чата."""
    from tgbot.chronicle.importing.importer import Importer

    dice = KeyedDice({}, secrets.token_hex)
    async with open_store() as db:
        with _rereadable(file) as path, progress("Загружаю") as advance:
            importer = Importer(db, catalogue(), path, advance)
            record = await importer.run(dice, datetime.now(UTC))
    if importer.warning:
        typer.echo(importer.warning, err=True)
    typer.echo(f"{record.id}  игра создана: {record.title or 'без названия'}")
    typer.echo(
        "Отправьте эту строку в группу с ботом. Она сработает один раз и даст права мастера:"
    )
    typer.echo(f"/import {record.button_key}")


@commands.command("verify")
def verify(file: LogPath) -> None:
    """Проверить цепочку хешей и кубики журнала. База не нужна."""
    audit = DiceAudit()
    with one_line_failures(), _rereadable(file) as path:
        log = LogFile(path, RULES)
        with progress("Проверяю", log.header.count) as advance:
            for read in log.actions():
                audit.take(read)
                advance(read.entry.last_seq)
    typer.echo(
        f"Журнал цел. Событий: {log.header.count}{', без тайн' * (log.header.view == 'public')}.\n"
        f"Последний хеш: {log.header.last_hash}\n"
        "Сверьте его с тем, что бот написал под файлом.\n"
        f"Кубиков проверено: {audit.checked}\n"
        f"Ждут раскрытия секрета: {audit.pending}\n"
        f"Проверить нельзя, секрет не раскрыли до переноса игры: {audit.uncheckable}"
    )


@contextmanager
def _rereadable(file: Path) -> Iterator[Path]:
    """A log is read more than once, and a pipe such as /dev/stdin can be read only once."""
    if not file.is_fifo():
        yield file
        return
    with file.open("rb") as pipe, NamedTemporaryFile() as copy:
        shutil.copyfileobj(pipe, copy)
        copy.flush()
        yield Path(copy.name)
