"""`sotka rules`: a GM's rules file, checked with no bot."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command("rules")
def rules(
    file: Annotated[
        Path | None, typer.Argument(metavar="[ФАЙЛ]", help="Файл правил или имя готовых.")
    ] = None,
    value: Annotated[
        int | None, typer.Option("--value", help="Шансы при таком значении характеристики.")
    ] = None,
    difficulty: Annotated[
        int | None, typer.Option("--difficulty", help="Шансы при такой сложности.")
    ] = None,
) -> None:
    """Проверить файл своих правил и показать шансы бросков.

    Без файла: список готовых правил.
    """
    from domain.own.rulebook.limits import BYTES
    from tgbot.own.reading.book import read_rulebook
    from tgbot.own.reading.faults import Faulty
    from tgbot.own.ready import READY, file_of, ready_made
    from tgbot.own.review import review

    if file is None:
        for key in READY:
            book = ready_made(key)
            typer.echo(f"{key}: {book.title}\n  {book.description}\n  {file_of(key)}")
        typer.echo("\nШансы: sotka rules d20 --value 3. Свои правила удобно начать с копии файла.")
        return
    if str(file) in READY and not file.is_file():
        file = file_of(str(file))
    try:
        with file.open("rb") as stream:
            book = read_rulebook(stream.read(BYTES + 1))
    except OSError:
        from tgbot.cli.common import one_line_failures  # Slow to load, so only now.

        with one_line_failures():
            raise
    except Faulty as faulty:
        typer.echo(faulty.report(), err=True)
        raise typer.Exit(1) from None
    for line in review(book, value, difficulty):
        typer.echo(line)
