import logging

import pydantic
import pytest
import sqlalchemy

from tgbot.runtime.logs import Censor
from tgbot.settings import Settings

SETTINGS = Settings(
    bot_token="42:hunter2-token",
    database_url="postgres://sotka:hunter2%40db@localhost/sotka",
    telegram_proxy="socks5://me:hunter2-proxy@localhost:1080",
    webhook_secret="hunter2-hook",
)


def logged(message, error=None):
    details = error and (type(error), error, error.__traceback__)
    return Censor(SETTINGS).format(logging.LogRecord("bot", 40, "", 0, "%s", (message,), details))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("POST /bot42:hunter2-token/getMe", "POST /bot***/getMe"),
        ("POST /bot42%3Ahunter2-token/getMe", "POST /bot***/getMe"),
        ("чужой 1234567890:AAH-hunter2-hunter2-hunter2", "чужой 1234567890:***"),
        (SETTINGS.database, "postgres://sotka:***@localhost/sotka"),
        ("postgres://db/x?password=other&ssl=1", "postgres://db/x?password=***&ssl=1"),
        ("пароль hunter2@db, прокси hunter2-proxy", "пароль ***, прокси ***"),
        ("{'secret_token': 'hunter2-hook'}", "{'secret_token': '***'}"),
        ("http://127.0.0.1:8081 в 12:30, @SotkaBot", "http://127.0.0.1:8081 в 12:30, @SotkaBot"),
    ],
)
def test_a_secret_is_masked_in_a_message_and_in_a_traceback(text, shown):
    assert logged(text).endswith(shown)
    assert logged("Сбой", OSError(text)).endswith(f"OSError: {shown}")


def test_a_row_that_the_database_refused_is_not_quoted():
    engine = sqlalchemy.create_engine("sqlite://", poolclass=sqlalchemy.NullPool)
    with engine.connect() as connection, pytest.raises(sqlalchemy.exc.DBAPIError) as refusal:
        connection.exec_driver_sql("INSERT INTO notes VALUES (?)", ("заточка",))
    assert "no such table" in logged(refusal.value)
    assert "заточка" not in logged(refusal.value)


def test_a_value_that_failed_validation_is_not_quoted():
    with pytest.raises(pydantic.ValidationError) as refusal:
        pydantic.TypeAdapter(int).validate_python("заточка")
    assert "valid integer" in logged(refusal.value)
    assert "заточка" not in logged(refusal.value)
