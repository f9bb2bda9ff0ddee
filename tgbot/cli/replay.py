"""`sotka replay`: a game read back in the terminal."""

from typing import Annotated

import typer

from eventstore.log import log_of
from tgbot.cli.common import RULES, catalogue, find_game, job, open_store

commands = typer.Typer()


@commands.command("replay")
@job
async def replay(
    game: Annotated[str, typer.Argument(metavar="ИГРА", help="Код или название игры.")],
    what: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ЧТО]", help="Как в чате: 40, сессия 2, Лом раны."),
    ] = None,
    public: Annotated[bool, typer.Option("--public", help="Без тайн, как видит группа.")] = False,
) -> None:
    """Пересказать игру по действиям и показать стол.

    С номером действия: только оно и стол сразу после него.
    """
    from tgbot.chronicle.history.transcript import transcript

    async with open_store() as db:
        log = log_of(db, await find_game(db, game), RULES)
        presenter = catalogue().presenters[log.system.key]
        async for text in transcript(log, presenter, " ".join(what or ()), public=public):
            typer.echo(text + "\n")
