"""The practice page, used the way a person uses it."""

# Labels that Telegram, which gives a button one line, would cut short.
_CUT_LABELS = """buttons => buttons.filter((button) => {
    const label = document.createRange();
    label.selectNodeContents(button);
    const tops = new Set([...label.getClientRects()].map((line) => Math.round(line.top)));
    return tops.size > 1 || button.getBoundingClientRect().right > innerWidth;
}).map((button) => button.textContent)"""


class Phone:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.messages = page.locator(".message")
        self.last = self.messages.last
        self.cut_labels = set()

    async def open(self, chat):
        await self.page.goto("about:blank")
        await self.page.goto(f"{self.url}#{chat}")
        await self.settle()

    async def settle(self):
        await self.page.wait_for_selector("body[aria-busy=false]")
        keys = self.page.locator(".keyboard button")
        self.cut_labels.update(await keys.evaluate_all(_CUT_LABELS))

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
