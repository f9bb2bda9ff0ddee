"""Commands that start the bot, or find out why it will not work."""

import asyncio
import gc
from contextlib import suppress
from typing import Annotated

import typer

from tgbot.cli.common import configured, is_free, job, on_stop_signals, one_line_failures
from tgbot.settings import NO_TOKEN, SetupError, load_settings

commands = typer.Typer()

_DEMO_PORT = 8100
_HOW_TO_GET_A_TOKEN = """\
Токена нет, поэтому запускаю учебный стол: это тот же бот, только в браузере.
Чтобы играть в Telegram:
  1. Отправьте @BotFather команду /newbot и получите токен.
  2. Запишите строку BOT_TOKEN=ваш_токен в файл .env в текущей папке.
  3. Запустите Сотку снова.
"""


def default(context: typer.Context) -> None:
    if context.invoked_subcommand:
        return
    with one_line_failures():
        token = load_settings().bot_token
    if token:
        run()
    else:
        typer.echo(_HOW_TO_GET_A_TOKEN)
        demo()


@commands.command()
@job
async def run() -> None:
    """Запустить бота.

    Сначала обновляет схему базы. Останавливается по Ctrl-C или SIGTERM.
    """
    settings = configured()
    if not settings.bot_token:
        raise SetupError(NO_TOKEN)
    from tgbot.app import Sotka

    bot = Sotka(settings)
    # aiogram's models never die, and each collection that walks them stalls every chat.
    gc.freeze()
    on_stop_signals(bot.stop)
    await bot.run()


@commands.command()
@job
async def demo(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help=f"Порт, обычно {_DEMO_PORT}."),
    ] = None,
) -> None:
    """Открыть учебный стол: тот же бот в браузере.

    Ему не нужны ни Telegram, ни токен, а игры и чаты он хранит в своей базе.
    """
    settings = configured()
    if port is None:
        port = _DEMO_PORT if is_free("127.0.0.1", _DEMO_PORT) else 0
    elif not is_free("127.0.0.1", port):
        raise SetupError(f"Порт {port} занят или недоступен: выберите другой или уберите --port.")
    from tgbot.sandbox.practice.table import serve

    def announce(url: str) -> None:
        typer.echo(f"Учебный стол: {url}\nОткройте этот адрес в браузере. Остановить: Ctrl-C.")

    with suppress(asyncio.CancelledError):
        await serve(port, settings.data_dir, announce)


@commands.command()
@job
async def doctor() -> None:
    """Проверить токен, связь, вебхук и базу.

    Работающему боту не мешает.
    """
    settings = configured()
    from tgbot.cli.doctor import Verdict, examine

    faults = 0
    async for finding in examine(settings):
        typer.echo(f"{finding.verdict.value} {finding.text}")
        faults += finding.verdict is Verdict.FAULT
    if faults:
        raise typer.Exit(1)
