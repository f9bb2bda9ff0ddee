"""What the operator configures, and how it is read from the environment and `.env`."""

import codecs
import io
import re
from pathlib import Path
from urllib.parse import urlsplit

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import (
    BaseSettings,
    DotEnvSettingsSource,
    EnvSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

ENV_FILE = Path(".env")
TELEGRAM_API = "https://api.telegram.org"
NO_TOKEN = "Не задан BOT_TOKEN: получите токен у @BotFather и запишите его в файл .env."

# A refusal says what is expected and never quotes the value, which may be a secret.
EXPECTED = {
    "BOT_TOKEN": "нужен токен от @BotFather целиком, вида 123456789:AAH…",
    "DATABASE_URL": "нужен адрес вида postgres://имя:пароль@сервер:5432/база",
    "SOTKA_DATA_DIR": "нужен путь к папке",
    "TELEGRAM_API_URL": "нужен адрес вида http://localhost:8081",
    "TELEGRAM_PROXY": "нужен адрес с портом, вида socks5://сервер:1080 или http://сервер:3128",
    "WEBHOOK_URL": "нужен адрес вида https://bot.example.org/telegram",
    "WEBHOOK_SECRET": "нужно от 1 до 256 латинских букв, цифр, знаков «_» и «-»",
    "SOTKA_HTTP": "нужны адрес и порт, например 127.0.0.1:8080",
    "SOTKA_ALLOWED_CHATS": "нужны номера групп с минусом, через запятую: -1001234567890, -4567",
    "SOTKA_PACING": "нужно on или off",
}


class SetupError(Exception):
    """Something only the operator can mend. Its text is one line, fit to be shown as it is."""


class Settings(BaseSettings):
    """Called directly, it reads its arguments alone; `load_settings` reads the environment."""

    model_config = SettingsConfigDict(
        frozen=True,
        env_prefix="SOTKA_",
        env_ignore_empty=True,
        enable_decoding=False,
        hide_input_in_errors=True,
    )

    # An alias takes the place of the prefixed name: BOT_TOKEN, not SOTKA_BOT_TOKEN.
    bot_token: SecretStr | None = Field(default=None, validation_alias="bot_token")
    database_url: str | None = Field(default=None, validation_alias="database_url", repr=False)
    data_dir: Path = Field(default_factory=lambda: user_data_path("sotka", appauthor=False))
    telegram_api_url: str = Field(default=TELEGRAM_API, validation_alias="telegram_api_url")
    telegram_proxy: str | None = Field(default=None, validation_alias="telegram_proxy", repr=False)
    webhook_url: str | None = Field(default=None, validation_alias="webhook_url")
    webhook_secret: SecretStr | None = Field(default=None, validation_alias="webhook_secret")
    http: tuple[str, int] | None = None
    allowed_chats: frozenset[int] = frozenset()
    """Empty when every chat is served."""
    pacing: bool = True

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / 'sotka.db'}"

    @property
    def listens_on(self) -> tuple[str, int] | None:
        return self.http or (("127.0.0.1", 8080) if self.webhook_url else None)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return (init_settings,)

    @field_validator("bot_token")
    @classmethod
    def _check_token(cls, token: SecretStr | None) -> SecretStr | None:
        # People copy the token out of an API address, where «bot» comes before it.
        return token and _secret_matching(r"(?:bot)?(\d+:[\w-]+)", token)

    @field_validator("webhook_secret")
    @classmethod
    def _check_webhook_secret(cls, secret: SecretStr | None) -> SecretStr | None:
        return secret and _secret_matching(r"([\w-]{1,256})", secret)

    @field_validator("database_url")
    @classmethod
    def _check_database_url(cls, url: str | None) -> str | None:
        if url and not re.match(r"(postgres|postgresql|sqlite)(\+\w+)?://", url, re.IGNORECASE):
            raise ValueError("neither Postgres nor SQLite")
        return url

    @field_validator("data_dir")
    @classmethod
    def _expand_data_dir(cls, folder: Path) -> Path:
        try:
            return folder.expanduser().absolute()
        except RuntimeError as error:
            raise ValueError("no such home folder") from error

    @field_validator("telegram_api_url")
    @classmethod
    def _check_api_url(cls, url: str) -> str:
        return _address(url, "http", "https").rstrip("/")

    @field_validator("webhook_url")
    @classmethod
    def _check_webhook_url(cls, url: str | None) -> str | None:
        return url and _address(url, "http", "https")

    @field_validator("telegram_proxy")
    @classmethod
    def _check_proxy(cls, url: str | None) -> str | None:
        if not url:
            return None
        # The client always lets the proxy resolve names, which is all that «h» and «a» ask for.
        url = re.sub(r"(?i)^(socks5)h:|^(socks4)a:", r"\1\2:", url)
        if urlsplit(url).port is None:
            raise ValueError("no port")
        return _address(url, "http", "socks4", "socks5")

    @field_validator("http", mode="before")
    @classmethod
    def _split_host_and_port(cls, address: object) -> object:
        if not isinstance(address, str):
            return address
        host, _, port = address.removeprefix("http://").rstrip("/").rpartition(":")
        if not 0 < int(port) < 2**16:
            raise ValueError("no such port")
        return host.strip("[]") or "127.0.0.1", int(port)

    @field_validator("allowed_chats", mode="before")
    @classmethod
    def _split_chats(cls, chats: object) -> object:
        if not isinstance(chats, str):
            return chats
        numbers = re.findall(r"[^\s,;\[\]]+", re.sub("[−–—]", "-", chats))
        # A group's id is negative; one typed without its minus would silently shut the group out.
        if not numbers or any(int(number) >= 0 for number in numbers):
            raise ValueError("not group ids")
        return numbers


def load_settings() -> Settings:
    """Read the environment and, for what it leaves unset, `.env` in the working directory."""
    typed = _read_env_file() | _filled(EnvSettingsSource(Settings)())
    try:
        return Settings.model_validate(typed)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0]).upper()
        variable = name if name in EXPECTED else f"SOTKA_{name}"
        raise SetupError(f"Ошибка в настройке {variable}: {EXPECTED[variable]}.") from None


def _read_env_file() -> dict[str, str]:
    if not ENV_FILE.is_file():
        return {}
    try:
        content = ENV_FILE.read_bytes()
    except OSError as error:
        raise SetupError(f"Не удаётся прочитать {ENV_FILE.absolute()}: проверьте права.") from error
    encoding = _encoding_of(content)
    for line in parse_stream(io.StringIO(content.decode(encoding), newline=None)):
        if line.error or (line.key and (line.value is None or not line.key.isidentifier())):
            text = line.original.string
            number = line.original.line + text[: -len(text.lstrip())].count("\n")
            raise SetupError(f"Ошибка в файле .env, строка {number}: нужен вид ИМЯ=значение.")
    return _filled(DotEnvSettingsSource(Settings, ENV_FILE, encoding)())


def _encoding_of(content: bytes) -> str:
    """Notepad and PowerShell save UTF-16, UTF-8 with a mark, or the Russian code page."""
    marked = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if marked else ("utf-8-sig", "cp1251"):
        try:
            if "\0" not in content.decode(encoding):
                return encoding
        except UnicodeError:
            continue
    raise SetupError("Файл .env не читается как текст: сохраните его в кодировке UTF-8.")


def _filled(values: dict[str, str]) -> dict[str, str]:
    """Our own values, without the quotes that `docker run --env-file` and cmd.exe leave on."""
    bare = {
        name: re.sub(r"""^(["'«“])(.*)["'»”]$""", r"\2", values[name].strip())
        for name in Settings.model_fields
        if name in values
    }
    return {name: value for name, value in bare.items() if value}


def _secret_matching(pattern: str, secret: SecretStr) -> SecretStr:
    match = re.fullmatch(pattern, secret.get_secret_value(), re.ASCII)
    if match is None:
        raise ValueError("malformed")
    return SecretStr(match[1])


def _address(url: str, *schemes: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
        raise ValueError("not an address")
    return parts.scheme + url[len(parts.scheme) :]
