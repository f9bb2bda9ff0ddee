"""A bot's real process at one end of the emulator, and a stopwatch at the other."""

import asyncio
import os
import re
import statistics
import sys
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tgbot.clock import SystemClock
from tgbot.sandbox.emulator.telegram import Telegram
from tgbot.settings import EXPECTED

CHECKOUT = Path(__file__).parents[2]
SOTKA = ("-m", "tgbot")
BASELINE = ("-m", "tests.benchmark.baseline")
TUNED_BASELINE = (*BASELINE, "--tuned")
PATIENCE_SECONDS = 300


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self.telegram = Telegram(SystemClock())
        self.telegram.on_call = self._hand_out_answers
        self._waiting = {}
        self._process = None

    async def __aenter__(self):
        await self.telegram.start()
        return self

    async def __aexit__(self, *_):
        await self.telegram.stop()

    def group(self):
        return self.telegram.group("Стол", owner=self.telegram.user("Мастер"))

    def next_answer(self, chat):
        """A future of the bot's next message in this chat, and when it came."""
        self._waiting[chat] = asyncio.get_running_loop().create_future()
        return self._waiting[chat]

    async def say(self, chat, text):
        """The answer, and how many seconds it took."""
        answer, started = self.next_answer(chat), time.perf_counter()
        self.telegram.say(chat, chat.owner, text)
        async with asyncio.timeout(PATIENCE_SECONDS):
            message, at = await answer
        return message, at - started

    async def typed(self, chat, text, expected):
        message, seconds = await self.say(chat, text)
        assert expected in message.text, message
        return seconds

    def roll(self, chat):
        return self.typed(chat, "/roll сила", "🎲")

    async def lone_roll(self, chat, times=300):
        """The median, with a pause between rolls so that each finds the bot at rest."""
        seconds = []
        for _ in range(times):
            seconds.append(await self.roll(chat))
            await asyncio.sleep(0.02)
        return statistics.median(seconds)

    async def rolls_a_second(self, chats, each):
        """With one roll in flight in every chat."""

        async def play(chat):
            for _ in range(each):
                await self.roll(chat)

        started = time.perf_counter()
        await asyncio.gather(*map(play, chats))
        return len(chats) * each / (time.perf_counter() - started)

    @asynccontextmanager
    async def running(self, program, database_url=""):
        arguments = (*program, "run") if program is SOTKA else program
        process = self._process = await self._spawn(arguments, database_url)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not self.telegram.updates.polled:
                    assert process.returncode is None, (self.folder / "log").read_text()
                    await asyncio.sleep(0.01)
            yield
            await asyncio.sleep(0.1)
        finally:
            process.terminate()
            await process.wait()
            self.telegram.updates.clear()
            self.telegram.updates.interrupt()

    async def megabytes_to_run(self, arguments, database_url):
        """The peak of a command of the console script, as last seen before it ended."""
        process = self._process = await self._spawn((*SOTKA, *arguments), database_url)
        while process.returncode is None:
            with suppress(OSError, TypeError):  # It has just ended.
                peak = self.peak_megabytes()
            await asyncio.sleep(0.01)
        assert process.returncode == 0, (self.folder / "log").read_text()
        return peak

    def peak_megabytes(self):
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    async def _spawn(self, arguments, database_url):
        environment = {name: value for name, value in os.environ.items() if name not in EXPECTED}
        environment |= {
            "BOT_TOKEN": self.telegram.token,
            "TELEGRAM_API_URL": self.telegram.url,
            "DATABASE_URL": database_url,
            "SOTKA_DATA_DIR": str(self.folder),
            "SOTKA_PACING": "off",
            "PYTHONPATH": str(CHECKOUT),
        }
        with (self.folder / "log").open("w") as log:
            return await asyncio.create_subprocess_exec(
                sys.executable,
                *arguments,
                cwd=self.folder,
                env=environment,
                stdout=asyncio.subprocess.DEVNULL,
                stderr=log,
            )

    def _hand_out_answers(self):
        now = time.perf_counter()
        for message in self.telegram.changes:
            if answer := self._waiting.pop(message.chat, None):
                answer.set_result((message, now))
        self.telegram.changes.clear()
