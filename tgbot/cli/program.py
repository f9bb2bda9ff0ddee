"""All the commands, as one Typer application."""

from functools import cache

import typer

from tgbot.cli import rules
from tgbot.cli.russian import Command, Group, explain_usage


@cache
def application(*, rules_only: bool = False) -> typer.Typer:
    """A GM runs `rules` after every edit, and need not wait for the store to be imported."""
    app = typer.Typer(
        cls=Group,
        help="Сотка: Telegram-бот для ролевых игр на к100.",
        epilog="Без команды запускает бота, а если токена нет, то учебный стол. "
        "Настройки берутся из окружения и из файла .env в текущей папке.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    if rules_only:
        app.callback()(lambda: None)  # Or Typer would take a lone command for the program.
        sections = [rules.commands]
    else:
        from tgbot.cli import logbook, replay, serving, upkeep

        app.callback(invoke_without_command=True)(serving.default)
        sections = [each.commands for each in (serving, replay, rules, logbook, upkeep)]
    for section in sections:
        for command in section.registered_commands:
            command.cls = Command
            app.registered_commands.append(command)
    return app


def obey(app: typer.Typer) -> int | None:
    """Gives the exit code."""
    try:
        code: int | None = app(prog_name="sotka", standalone_mode=False)
    except typer.TyperException as mistake:
        typer.echo(explain_usage(mistake), err=True)
        return 2
    return code
