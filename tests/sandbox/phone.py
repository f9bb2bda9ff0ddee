"""The practice page, used the way a person uses it."""

from tests.support.waiting import PATIENCE_SECONDS

# Waits, then gives the labels that Telegram, which gives a button one line, would cut short.
_SETTLE = """async (milliseconds) => {
    await new Promise((resolve, reject) => {
        const look = () => { if (document.body.ariaBusy === "false") resolve(); };
        new MutationObserver(look).observe(document.body, { attributeFilter: ["aria-busy"] });
        AbortSignal.timeout(milliseconds).onabort = () => reject(new Error("The page stays busy"));
        look();
    });
    return [...document.querySelectorAll(".keyboard button")].filter((button) => {
        const label = document.createRange();
        label.selectNodeContents(button);
        const tops = new Set([...label.getClientRects()].map((line) => Math.round(line.top)));
        return tops.size > 1 || button.getBoundingClientRect().right > innerWidth;
    }).map((button) => button.textContent);
}"""
_STOP_FADING = """() => {
    window.setTimeout = () => {};
    addEventListener("animationend", (event) => event.stopPropagation(), { capture: true });
}"""


class Phone:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.messages = page.locator(".message")
        self.last = self.messages.last
        self.cut_labels = set()

    async def open(self, chat):
        if self.page.url.startswith(self.url):  # A new fragment alone would load nothing.
            await self.page.goto("about:blank")
        await self.page.goto(f"{self.url}#{chat}")
        await self.settle()

    async def settle(self):
        self.cut_labels.update(await self.page.evaluate(_SETTLE, PATIENCE_SECONDS * 1000))

    async def stop_fading(self):
        """Pop-ups and highlights last a few seconds, which a slow machine may miss."""
        await self.page.evaluate(_STOP_FADING)

    async def click(self, name, within="body"):
        await self.page.locator(within).get_by_role("button", name=name).last.click()
        await self.settle()

    async def become(self, person):
        await self.click(person, "#people")

    async def from_drawer(self, name):
        await self.click("Чаты и подсказки")
        await self.click(name, "#drawer")

    async def say(self, text):
        await self.page.get_by_role("textbox").fill(text)
        await self.click("Отправить")

    async def pick(self, command):
        await self.click("Меню команд")
        await self.click(command, "#menu")

    async def tap(self, label):
        await self.click(label, "#log .keyboard")

    async def has_button(self, label):
        return await self.last.get_by_role("button", name=label).count() > 0

    async def chat_text(self):
        return await self.page.get_by_role("log").inner_text()
