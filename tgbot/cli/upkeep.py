"""Commands that look after the database."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import typer

from domain.game.decider import Decision
from eventstore import backup, games, rebuild
from eventstore.database import Database
from eventstore.errors import UnknownEvent
from eventstore.log import log_of
from eventstore.schema import from_stamp
from tgbot.cli.common import RULES, configured, job, open_store, progress
from tgbot.settings import SetupError
from tgbot.transport.letters import Post, dump_letter

commands = typer.Typer()

_ATTEMPTS = 5


@commands.command("games")
@job
async def list_games() -> None:
    """Список игр.

    По строке на игру: код, система, чат и тема, число событий, дата начала и название.
    """
    async with open_store() as db:
        records = await games.every_game(db)
        for record in records:
            chat, count = record.chat_id or "—", await games.event_count(db, record.id)
            topic = f"  тема {record.topic}" if record.topic else ""
            typer.echo(
                f"{record.id}  {record.system}  чат {chat}{topic}  событий: {count}  "
                f"{from_stamp(record.created_at):%d.%m.%Y}  {' '.join(record.title.split())}"
            )
    if not records:
        typer.echo("Игр пока нет. Начните первую в чате: /newgame", err=True)


@commands.command("rebuild")
@job
async def rebuild_projections(
    check: Annotated[bool, typer.Option("--check", help="Только сверить, не меняя.")] = False,
) -> None:
    """Пересобрать снимки, историю, счёт кубиков и сроки из событий."""
    async with open_store() as db:
        records = await games.every_game(db)
        faults = [
            f"{record.id}: {fault}"
            for record in records
            if (fault := await _mend(db, record, check))
        ]
    for fault in faults:
        typer.echo(fault)
    if faults:
        raise SetupError(f"Игр с неполадками: {len(faults)} из {len(records)}.")
    typer.echo(f"{'Расхождений нет. Сверено' if check else 'Пересобрано'} игр: {len(records)}.")


async def _mend(db: Database, record: games.GameRecord, only_check: bool) -> str | None:
    """What is still wrong with the game. One that moved on meanwhile is gone over again."""
    for _ in range(_ATTEMPTS):
        count, differing = await games.event_count(db, record.id), []
        try:
            log = log_of(db, record, RULES)
            with progress(f"Игра {record.id}", count) as advance:
                if not only_check:
                    await rebuild.rebuild(log, advance)
                elif not (differing := await rebuild.differences(log, advance)):
                    return None
        except UnknownEvent as event:
            return f"в журнале незнакомая запись ({event}), обновите бота"
        if await games.event_count(db, record.id) == count:
            tables = ", ".join(differing)
            return tables and f"с событиями расходятся {tables}; поможет sotka rebuild"
    return "игра всё время меняется, остановите бота и повторите"


@commands.command("backup")
@job
async def back_up(
    file: Annotated[Path, typer.Argument(metavar="ФАЙЛ", help="Имя нового файла.")],
) -> None:
    """Сохранить всю базу в файл, не останавливая бота."""
    async with Database(configured().database) as db:
        with progress("Сохраняю") as advance:
            count = await backup.back_up(db, file, datetime.now(UTC), advance)
    typer.echo(f"Копия сохранена в {file}. Игр: {count}.")


@commands.command("restore")
@job
async def restore(
    file: Annotated[Path, typer.Argument(metavar="ФАЙЛ", help="Копия от sotka backup.")],
) -> None:
    """Восстановить копию в пустую базу."""
    async with Database(configured().database) as db:
        with progress("Восстанавливаю") as advance:
            restored = await backup.restore(db, file, _notice, advance, RULES)
    typer.echo(
        f"Восстановлено игр: {restored.games}, на {restored.as_of:%d.%m.%Y %H:%M} UTC. "
        "Часы стоят: мастер запустит их командой /resume."
    )
    for game in restored.unreadable:
        typer.echo(f"Игра {game} сохранена как есть: эта версия не читает её журнал.", err=True)


def _notice(chat: int, restored: Decision[Any]) -> str:
    moment = restored.action.at.astimezone(ZoneInfo(restored.game.ledger.time_zone))
    text = (
        f"💾 Игра восстановлена из копии от {moment:%d.%m.%Y %H:%M} · №{restored.action.number}\n"
        "Всё, что было позже, не сохранилось. Старые кнопки не работают, новые даст /party.\n"
        "Часы стоят, мастер запустит их командой /resume."
    )
    return dump_letter(Post(chat, text, restored.action.scene))
