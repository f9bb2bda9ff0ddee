"""Makes the README's pictures by playing the practice table: `python -m docs.screenshots`."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.sandbox.phone import Phone
from tests.support.browser import phone_page, running_chromium
from tests.support.story import DiceCup
from tgbot.sandbox.practice.scenes import ANYA, GM, VIKA
from tgbot.sandbox.practice.table import practice_table

IMAGES = Path(__file__).with_name("images")
SCREEN = {"width": 390, "height": 844}


async def shoot(page, name):
    await page.mouse.move(0, 0)
    await page.locator("#toast").wait_for(state="hidden")
    await page.screenshot(path=IMAGES / f"{name}.png")


async def prison(phone, cup):
    await phone.open("prison")
    await phone.page.get_by_role("button", name="Понятно").click()
    await phone.become(VIKA)
    await phone.tap("Бросить")
    await phone.become(GM)
    await phone.say("/fight Лом Кабан")
    cup.faces = [74, 58, 31]
    await phone.tap("Удар")
    await phone.become(ANYA)
    await phone.tap("Удар")
    await shoot(phone.page, "prison")


async def stakes(phone, cup):
    await phone.open("stakes")
    await phone.become(ANYA)
    cup.faces = [34, 61]
    await phone.tap("Бросить")
    await phone.tap("Класс")
    await shoot(phone.page, "stakes")


async def forum(phone):
    await phone.open("forum")
    await shoot(phone.page, "forum")


async def chronicle(phone, folder):
    await phone.open("prison")
    await phone.say("/export html")
    async with phone.page.expect_download() as downloading:
        await phone.click(".html")
    await (await downloading.value).save_as(folder / "chronicle.html")
    await phone.page.goto((folder / "chronicle.html").as_uri())
    post = phone.page.get_by_text("Печка остыла")
    await post.evaluate("post => scrollBy(0, post.getBoundingClientRect().top - 60)")
    await shoot(phone.page, "chronicle")


async def main(folder):
    cup = DiceCup()
    async with (
        practice_table(0, folder, cup) as (url, _),
        running_chromium() as browser,
        phone_page(browser, viewport=SCREEN, device_scale_factor=2) as page,
    ):
        phone = Phone(page, url)
        await prison(phone, cup)
        await page.emulate_media(color_scheme="dark")
        await stakes(phone, cup)
        await page.emulate_media(color_scheme="light")
        await forum(phone)
        await chronicle(phone, folder)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
