"""The system's Chromium, with a screen as narrow as a small phone's."""

import os
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

from playwright.async_api import Browser, Page, async_playwright, expect

from tests.support import programs
from tests.support.waiting import PATIENCE_SECONDS

PHONE = {"width": 360, "height": 740}
SHELL = "chromium-headless-shell"  # With no windows of its own to draw, it is the quickest.
NAMES = (SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
DOWNLOADED = programs.TOOLS / "playwright"
# Each window would load two pages of Chromium's own, which take longer than ours.
_NOT_NEEDED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
# Our list takes the place of Playwright's, so it repeats those that keep Chromium off the network.
_ONLINE = "AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch"
_FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-quic",
    # A page lives for a second: too short to repay more processes, or a compiler.
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--js-flags=--jitless",
    f"--disable-features={_NOT_NEEDED},{_ONLINE}",
]


@asynccontextmanager
async def running_chromium() -> AsyncIterator[Browser]:
    program = chromium()
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    # Playwright's own driver needs an unpacked libatomic, and takes no environment of its own.
    with patch.dict(os.environ, programs.environment_for(program)):
        playwright = await async_playwright().start()
    try:
        async with await playwright.chromium.launch(
            executable_path=program, args=_FLAGS
        ) as browser:
            yield browser
    finally:
        await playwright.stop()


@asynccontextmanager
async def phone_page(browser: Browser, **options) -> AsyncIterator[Page]:
    """A new page with storage of its own; `options` are those of Playwright's `new_context`."""
    async with await browser.new_page(**{"viewport": PHONE, "locale": "ru-RU"} | options) as page:
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield page


def chromium() -> Path:
    sources = {
        "Debian": lambda: programs.from_debian(SHELL, "libatomic1"),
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
        *programs.UNPACKED.glob(f"usr/lib/chromium/{SHELL}"),
        *DOWNLOADED.glob("*/*/*headless?shell"),
    ]
    return next(iter(candidates), None)
