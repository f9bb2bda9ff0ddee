"""The command line as an operator meets it."""

import re
import signal
import socket
import sys

import aiohttp
import pytest
from sqlalchemy import text

from eventstore import schema
from eventstore.database import Database
from eventstore.errors import StorageError
from eventstore.migrate import migrate
from tests.operations.play import playing
from tests.support.postgres import free_port
from tests.support.waiting import until
from tests.support.warm import AS_MODULE
from tgbot.cli import main
from tgbot.cli.failures import explain

INTERRUPTED_AT_IMPORT = """
import signal, sys
sys.addaudithook(
    lambda event, what: event == "import" and what[0] == "typer" and signal.raise_signal(2)
)
from tgbot.cli import main
main()
"""
ONE_AFTER_ANOTHER = f"""
import contextlib, sys
for line in sys.argv[1:]:
    sys.argv[1:] = line.split()
    with contextlib.suppress(SystemExit):
        {AS_MODULE}
"""


def refusal(outcome):
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1), outcome
    return outcome.err


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


async def test_quick_commands_do_not_import_aiogram(host):
    host.folder.joinpath("log.jsonl").write_text("{}")
    cold = {"program": (sys.executable, "-c", ONE_AFTER_ANOTHER), "PYTHONPROFILEIMPORTTIME": "1"}
    outcome = await host.run("--help", "games", "verify log.jsonl", **cold)
    assert outcome.code == 0 and "Журнал не принят" in outcome.err
    assert "tgbot.cli" in outcome.err
    assert "aiogram" not in outcome.err


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("--help", 0, "Команды:"),
        ("restore -h", 0, "Вызов: sotka restore [ПАРАМЕТРЫ] ФАЙЛ"),
        ("gams", 2, "Нет команды 'gams'. Может быть, 'games'?"),
        ("games --all", 2, "Нет параметра --all."),
        ("games all", 2, "Лишние аргументы: all."),
        ("backup", 2, "Не хватает аргумента 'ФАЙЛ'. Справка: sotka backup --help"),
        ("demo --port 70000", 2, "Недопустимое значение '--port'."),
        ("demo --port", 2, "Параметру '--port' нужно значение."),
    ],
)
def test_help_and_usage_errors_are_in_russian(monkeypatch, capsys, arguments, code, words):
    monkeypatch.setattr(sys, "argv", ["sotka", *arguments.split()])
    with pytest.raises(SystemExit) as ending:
        main()
    said = "".join(capsys.readouterr())
    assert (ending.value.code, words in said) == (code, True), said
    assert not re.search("Usage|Options|Arguments|Show|required", said)


async def test_ctrl_c_during_the_first_imports_is_quiet(host):
    outcome = await host.run("games", program=(sys.executable, "-c", INTERRUPTED_AT_IMPORT))
    assert outcome == (130, "", "Прервано.\n")


async def test_a_missing_token_is_one_line(host):
    assert "BOT_TOKEN" in refusal(await host.run("run", BOT_TOKEN=""))


async def test_a_refused_token_is_one_line_that_does_not_show_it(host):
    line = refusal(await host.run("run", BOT_TOKEN="42:hunter2"))
    assert "не принял токен" in line
    assert "hunter2" not in line


async def test_a_busy_port_is_one_line(host, busy_port):
    assert "SOTKA_HTTP" in refusal(await host.run("run", SOTKA_HTTP=f"127.0.0.1:{busy_port}"))
    assert f"Порт {busy_port} занят" in refusal(await host.run("demo", "--port", str(busy_port)))


async def test_an_unreachable_database_is_one_line_with_no_password(host):
    url = f"postgres://sotka:hunter2@127.0.0.1:{free_port()}/sotka"
    line = refusal(await host.run("run", DATABASE_URL=url))
    assert "сервер Postgres не отвечает" in line
    assert "hunter2" not in line


async def test_a_second_bot_on_sqlite_is_one_line(host, telegram, tmp_path):
    async with playing(telegram, tmp_path / "data"):
        assert "уже работает другой бот" in refusal(await host.run("run"))


async def test_a_database_from_a_later_release_is_one_line(host, sqlite_url):
    async with Database(sqlite_url) as db:
        await migrate(db)
        await db.rows(text("UPDATE alembic_version SET version_num = 'later' RETURNING 1"))
    assert "более новой версией" in refusal(await host.run("games", DATABASE_URL=sqlite_url))


async def test_each_way_of_missing_the_database_is_named(tmp_path, postgres_url):
    (tmp_path / "notes.txt").write_text("Не база. " * 100)
    causes = {
        f"sqlite:///{tmp_path}/notes.txt/sotka.db": "в папку с данными нельзя писать",
        f"sqlite:///{tmp_path}/notes.txt": "это не SQLite",
        re.sub(r"//(\w+)", r"//no_\1", postgres_url): "не принял имя или пароль",
        postgres_url.replace("sotka_test", "missing"): "нет базы с таким именем",
    }
    for url, cause in causes.items():
        with pytest.raises(StorageError) as failure:
            async with Database(url) as db:
                await migrate(db)
        assert cause in explain(failure.value)


async def test_games_are_listed_and_a_broken_projection_is_found_and_rebuilt(
    host, telegram, group, tmp_path, sqlite_url
):
    host.environment["DATABASE_URL"] = sqlite_url
    async with (
        playing(telegram, tmp_path, database_url=sqlite_url) as bot,
        Database(sqlite_url) as db,
    ):
        await group.begin()
        await until(lambda: bot.idle)
        ((game,),) = await db.rows(schema.games.select().with_only_columns(schema.games.c.id))
        assert re.fullmatch(rf"{game} .* Этап\n", (await host.run("games")).out)

        async with db.writing() as connection:
            await connection.execute(schema.history.delete())
        checked = await host.run("rebuild", "--check")
        assert (checked.code, checked.out.startswith(game)) == (1, True)
        posts = len(group.posts())
        assert (await host.run("rebuild")).code == 0
        assert (await host.run("rebuild", "--check")).code == 0
        assert len(group.posts()) == posts


async def test_with_no_token_the_practice_table_starts_and_ctrl_c_ends_it(host):
    demo = await host.start(BOT_TOKEN="")
    await demo.says("Остановить")
    assert "@BotFather" in demo.out
    async with aiohttp.request("GET", re.search(r"http://\S+", demo.out)[0]) as page:
        assert (page.status, page.content_type) == (200, "text/html")
    demo.signal(signal.SIGINT)
    outcome = await demo.ended()
    assert (outcome.code, "Traceback" in outcome.err) == (0, False)
