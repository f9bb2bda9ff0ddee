"""The `sotka` command.

Even its own imports take a second, so they wait until Ctrl-C is being listened for. Importing
aiogram takes several, so only the commands that talk to Telegram do it, once they are called.
"""

import gc
import io
import os
import signal
import sys

INTERRUPTED = 130
# About what a full batch of updates keeps alive, so that most of it is freed uncollected.
# Imports, which leave little garbage, also take a quarter less time with it.
_YOUNG_OBJECTS = 50_000


def main() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    for stream in (sys.stdout, sys.stderr):
        # A redirected stream on Windows, or under LANG=C, would have no Russian letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # An exception in the middle of an import may be swallowed, or come out as another.
    usual = signal.signal(signal.SIGINT, _leave)
    from tgbot.cli.program import application, obey

    app = application(rules_only=sys.argv[1:2] == ["rules"])
    try:
        signal.signal(signal.SIGINT, usual)
        sys.exit(obey(app))
    except KeyboardInterrupt:
        _leave()


def _leave(*_: object) -> None:
    print("Прервано.", file=sys.stderr, flush=True)
    os._exit(INTERRUPTED)


def __getattr__(name: str) -> object:
    """`app` is the Typer application."""
    if name != "app":
        raise AttributeError(name)
    from tgbot.cli.program import application

    return application()
