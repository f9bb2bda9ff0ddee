"""All the commands, as one Typer application."""

import typer

from tgbot.cli import logbook, replay, rules, serving, upkeep
from tgbot.cli.russian import Command, Group, explain_usage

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
app.callback(invoke_without_command=True)(serving.default)
for section in (serving, replay, rules, logbook, upkeep):
    for command in section.commands.registered_commands:
        command.cls = Command
        app.registered_commands.append(command)


def obey() -> int | None:
    """Gives the exit code."""
    try:
        code: int | None = app(prog_name="sotka", standalone_mode=False)
    except typer.TyperException as mistake:
        typer.echo(explain_usage(mistake), err=True)
        return 2
    return code
