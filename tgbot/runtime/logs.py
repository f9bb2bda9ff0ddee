"""Logging that an operator can paste into a bug report: no token, password or secret is in it."""

import logging
import re
import sys
import threading
from urllib.parse import quote, unquote

from tgbot.settings import Settings

MASK = "***"
OUR_PACKAGES = ("tgbot", "eventstore")

# Each pattern's group is the secret.
_URL_PASSWORDS = (re.compile(r"://[^\s:/]*:(\S+)@"), re.compile(r"[?&]\w*password=([^\s&]+)"))
_SECRET_SHAPES = (
    *_URL_PASSWORDS,
    re.compile(r"\d{5,}(?::|%3A)([\w-]{20,})"),
    # Libraries quote the row or the value that they refused: a secret note, or the dice's key.
    re.compile(r"\[parameters: (.*)\]"),
    re.compile(r"DETAIL: +(.*)"),
    re.compile(r"input_value=(.*), input_type="),
    re.compile(r"query argument \$\d+: (.*)"),
)


class Censor(logging.Formatter):
    """Works on the finished text, so that arguments and tracebacks are covered too."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        spellings = {
            spelling
            for secret in _secrets_of(settings)
            for spelling in (secret, unquote(secret), quote(secret, safe=""))
        }
        self._secrets = sorted(spellings, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        return self.clean(super().format(record))

    def clean(self, text: str) -> str:
        for shape in _SECRET_SHAPES:
            text = shape.sub(_masked, text)
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return text


def start_logging(settings: Settings) -> None:
    """Send our news, libraries' warnings and every uncaught error to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(Censor(settings))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in OUR_PACKAGES:
        logging.getLogger(package).setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: _log_crash(error)
    threading.excepthook = lambda crash: _log_crash(crash.exc_value)


def _log_crash(error: BaseException | None) -> None:
    logging.getLogger(__name__).critical("Непредвиденная ошибка", exc_info=error)


def _secrets_of(settings: Settings) -> list[str]:
    own = (settings.bot_token, settings.webhook_secret)
    urls = (settings.database_url, settings.telegram_proxy, settings.telegram_api_url)
    return [secret.get_secret_value() for secret in own if secret] + [
        password
        for url in urls
        for shape in _URL_PASSWORDS
        for password in shape.findall(url or "")
    ]


def _masked(match: re.Match[str]) -> str:
    return (
        match.string[match.start() : match.start(1)]
        + MASK
        + match.string[match.end(1) : match.end()]
    )
