import os

import pytest

from tgbot.settings import EXPECTED, Settings, SetupError, load_settings

TOKEN = "123456:AAH-secret_part"
CLEAN = f"# Сотка\nBOT_TOKEN={TOKEN}\nSOTKA_PACING=off\n"


@pytest.fixture(autouse=True)
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in EXPECTED.keys() & os.environ.keys():
        monkeypatch.delenv(name)
    return tmp_path / ".env"


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1251")),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeffBOT_TOKEN={TOKEN}\r\nSOTKA_PACING=OFF".encode(),
        f"export BOT_TOKEN='{TOKEN}'\n\nexport SOTKA_PACING=\"off\"  # замер\n".encode(),
        f"  bot_token = «bot{TOKEN}» \nSOTKA_PACING=0\nDATABASE_URL=\nOTHER=1\n".encode(),
    ],
    ids=range(8),
)
def test_an_env_file_means_the_same_however_it_was_saved(env_file, content):
    env_file.write_bytes(content)
    assert load_settings() == Settings(bot_token=TOKEN, pacing=False)


def test_the_environment_outranks_the_file_unless_it_is_blank(env_file, monkeypatch):
    env_file.write_text(CLEAN)
    monkeypatch.setenv("SOTKA_PACING", "on")
    monkeypatch.setenv("BOT_TOKEN", " ")
    assert load_settings() == Settings(bot_token=TOKEN, pacing=True)


def test_settings_made_in_code_ignore_the_environment_and_the_file(env_file, monkeypatch, tmp_path):
    env_file.write_text(CLEAN)
    monkeypatch.setenv("DATABASE_URL", "postgres://localhost/live")
    settings = Settings(data_dir=tmp_path)
    assert (settings.bot_token, settings.database) == (None, f"sqlite:///{tmp_path}/sotka.db")


@pytest.mark.parametrize(
    ("variable", "typed", "meant"),
    [
        ("TELEGRAM_PROXY", "socks5h://me:pw@localhost:1080", "socks5://me:pw@localhost:1080"),
        ("TELEGRAM_PROXY", '"HTTP://localhost:3128"', "http://localhost:3128"),
        ("TELEGRAM_API_URL", "http://localhost:8081/", "http://localhost:8081"),
        ("DATABASE_URL", "postgres://h/db?sslmode=require", "postgres://h/db?sslmode=require"),
        ("SOTKA_HTTP", "0.0.0.0:8080", ("0.0.0.0", 8080)),
        ("SOTKA_HTTP", "[::1]:8080", ("::1", 8080)),
        ("SOTKA_HTTP", "8080", ("127.0.0.1", 8080)),
        ("SOTKA_ALLOWED_CHATS", "-1001234567890", {-1001234567890}),
        ("SOTKA_ALLOWED_CHATS", "[-1, −2; -3 -4]", {-1, -2, -3, -4}),
    ],
)
def test_a_value_is_understood_in_its_usual_spellings(monkeypatch, variable, typed, meant):
    monkeypatch.setenv(variable, typed)
    assert getattr(load_settings(), variable.removeprefix("SOTKA_").lower()) == meant


@pytest.mark.parametrize(
    ("variable", "typed"),
    [
        ("BOT_TOKEN", "hunter2"),
        ("DATABASE_URL", "mysql://me:hunter2@localhost/db"),
        ("SOTKA_DATA_DIR", "~hunter2/data"),
        ("TELEGRAM_API_URL", "hunter2.example.org"),
        ("TELEGRAM_PROXY", "socks5://me:hunter2@localhost"),
        ("WEBHOOK_URL", "https://example.org:hunter2/"),
        ("WEBHOOK_SECRET", "hunter2!"),
        ("SOTKA_HTTP", "hunter2:70000"),
        ("SOTKA_ALLOWED_CHATS", "1001234567891"),
        ("SOTKA_PACING", "hunter2"),
    ],
)
def test_a_bad_value_is_refused_by_name_and_never_quoted(monkeypatch, variable, typed):
    monkeypatch.setenv(variable, typed)
    with pytest.raises(SetupError, match=variable) as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("line", [TOKEN, f"BOT_TOKEN: {TOKEN}", f'BOT_TOKEN="{TOKEN}'])
def test_a_line_that_sets_nothing_is_named_rather_than_skipped(env_file, line):
    env_file.write_text(f"SOTKA_PACING=on\n\n{line}\n")
    with pytest.raises(SetupError, match="строка 3"):
        load_settings()
