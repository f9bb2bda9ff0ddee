"""The system's Chromium, with a screen as narrow as a small phone's."""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from unittest.mock import patch

from playwright.async_api import Page, async_playwright

from tests.support import programs

PHONE = {"width": 360, "height": 740}
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
DOWNLOADED = programs.TOOLS / "playwright"
# Each window would load two pages of Chromium's own, which take longer than ours.
_NOT_NEEDED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
# Our list takes the place of Playwright's, so it repeats those that keep Chromium off the network.
_ONLINE = "AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch"
_FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-quic",
    f"--disable-features={_NOT_NEEDED},{_ONLINE}",
]


@asynccontextmanager
async def phone_page(**options) -> AsyncIterator[Page]:
    """A new page with storage of its own; `options` are those of Playwright's `new_context`."""
    # Playwright's own driver needs an unpacked libatomic, and takes no environment of its own.
    with patch.dict(os.environ, programs.environment_for(chromium())):
        playwright = await async_playwright().start()
    try:
        async with await playwright.chromium.connect(_running_chromium()) as browser:
            yield await browser.new_page(**{"viewport": PHONE, "locale": "ru-RU"} | options)
    finally:
        await playwright.stop()


@cache
def _running_chromium() -> str:
    """The address of one that lasts as long as this process, since a start is slow."""
    program = chromium()
    with NamedTemporaryFile("w") as config:
        json.dump({"executablePath": str(program), "args": _FLAGS, "host": "127.0.0.1"}, config)
        config.flush()
        command = ["launch-server", "--browser", "chromium", "--config", config.name]
        server = subprocess.Popen(
            [sys.executable, "-m", "playwright", *command],
            env=programs.environment_for(program),
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        if not (address := server.stdout.readline().decode().strip()):
            raise RuntimeError(f"{program} did not start")
    atexit.register(os.killpg, server.pid, signal.SIGINT)
    return address


def chromium() -> Path:
    sources = {
        "Debian": lambda: programs.from_debian("chromium", "libatomic1"),
        "Playwright": lambda: programs.run(
            *("env", f"PLAYWRIGHT_BROWSERS_PATH={DOWNLOADED}"),
            *(sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"),
        ),
    }
    return programs.provide("Chromium", _find_chromium, sources)


def _find_chromium() -> Path | None:
    candidates = [
        *(Path(found) for name in NAMES if (found := shutil.which(name))),
        *Path("/Applications").glob("*Chrom*.app/Contents/MacOS/*Chrom*"),
        *programs.UNPACKED.glob("usr/lib/chromium/chromium"),
        *DOWNLOADED.glob("*/*/*headless?shell"),
    ]
    return next(iter(candidates), None)
