"""The chronicle in a real browser, on a small phone's screen."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.chronicle.evenings import PRISON, play
from tests.chronicle.logfiles import PRISON_EVENING, STAKES_EVENING, exported
from tests.support.browser import PHONE, phone_page
from tests.support.table import Table

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "</script><img src=x onerror=alert(1)>\"'&amp;"


@pytest_asyncio.fixture(loop_scope="session")
async def table(sqlite_url, tmp_path, no_errors_logged):
    """The usual one, in the browser's loop."""
    async with Table(sqlite_url, tmp_path) as table:
        yield table


async def opened(page, player):
    """Show the chronicle, and give a list of the page's errors and requests."""
    path = player.table.settings["data_dir"] / "chronicle.html"
    path.write_bytes(await exported(player, "html"))
    troubles = []
    page.on("pageerror", troubles.append)
    page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request))
    await page.goto(path.as_uri())
    return troubles


async def slide_to(page, number):
    place = f"[...document.querySelectorAll('article')].findIndex(a => a.id == 'n{number}')"
    await page.get_by_label("Момент игры").fill(str(await page.evaluate(place)))


@pytest.mark.parametrize("evening", [PRISON_EVENING, STAKES_EVENING], ids=["prison", "stakes"])
async def test_the_page_fits_a_phone_offline_in_light_and_dark(table, page, evening):
    await play(table, evening, f"anya: /note {'Ш' * 300}")
    troubles, papers = await opened(page, table.gm.private), set()
    await page.get_by_role("button", name="Листы").click()
    for scheme in ("light", "dark"):
        await page.emulate_media(color_scheme=scheme)
        papers.add(await page.evaluate("getComputedStyle(document.documentElement).background"))
        assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert len(papers) == 2 and not troubles
    await expect(page.locator(".dice").first).to_contain_text("в среднем")


async def test_the_slider_moves_the_sheets_through_wounds_and_undos(table, page):
    await play(table, PRISON_EVENING)
    await opened(page, table.anya)
    lom = page.locator(".sheet", has_text="Лом")
    for number, health in ((5, "0"), (6, "−2"), (7, "0")):
        await slide_to(page, number)
        await expect(lom).to_contain_text(f"Здоровье: {health}")
        await expect(page.locator(f"#n{number}")).to_be_in_viewport()
    await page.get_by_label("На шаг назад").click()
    await expect(lom.locator(".changed").first).to_contain_text("Здоровье: −2")
    await slide_to(page, 2)
    await expect(page.locator(".sheet h3")).to_have_text(["Лом"])


async def test_filters_narrow_the_story(table, page):
    await play(table, PRISON_EVENING)
    await opened(page, table.anya)
    shown = page.locator("article:visible")
    await page.get_by_label("Персонаж", exact=True).select_option(label="Седой")
    await expect(shown).to_contain_text(["новый персонаж", "заточка", "должок"])
    await expect(shown).to_have_count(3)
    await page.get_by_label("События").uncheck()
    await expect(shown).to_have_count(1)
    await page.get_by_label("Персонаж", exact=True).select_option("")
    await page.get_by_label("Найти слово").fill("КАПТЕРК")
    await expect(shown).to_contain_text(["Печка остыла"])
    await page.get_by_label("Посты").uncheck()
    await expect(page.get_by_text("ничего не подходит")).to_be_visible()


async def test_markup_in_names_and_posts_stays_text(table, page):
    await table.gm.say(f"/newgame тюрячка {MARKUP}!")
    await play(table, "anya: /char <i>Лом</i>", f"anya: /note {MARKUP}")
    await play(table, f"anya: /item +{MARKUP.replace(';', '')}", f"anya: /roll сила {MARKUP}")
    troubles = await opened(page, table.anya)
    await page.get_by_role("button", name="Листы").click()
    await expect(page.locator("h1")).to_have_text(f"{MARKUP}!")
    await expect(page.locator(".post p")).to_have_text(MARKUP)
    await expect(page.locator(".sheet h3")).to_have_text("<i>Лом</i>")
    await expect(page.locator(".sheet")).to_contain_text("<img src=x")
    assert await page.locator("img").count() == 0 and not troubles


async def test_the_story_reads_with_scripts_off(table, browser):
    await play(table, PRISON_EVENING)
    async with phone_page(browser, java_script_enabled=False) as page:
        await opened(page, table.anya)
        text = await page.inner_text("body")
        story = ("Печка остыла", "ломаю дверь", "сорвался", "должок", "2к6+1", "Нарушение режима")
        assert sorted(story, key=text.index) == list(story)
        assert "сорвался" in await page.inner_text("s")
        assert await page.locator("svg .line").first.get_attribute("d")
        assert not await page.is_visible("#time") and not await page.is_visible("#filters")


async def test_a_game_with_no_story_yet_says_so(table, page):
    await table.gm.say("/newgame ставки")
    assert not await opened(page, table.gm)
    await expect(page.get_by_text("История ещё не началась")).to_be_visible()


@pytest.mark.asyncio(loop_scope="function")
async def test_an_action_links_to_its_message_in_its_topic(forum):
    await play(forum, PRISON)
    player = forum.anya.at(topic=(topic := forum.telegram.open_topic(forum.chat, "Карцер")))
    async with forum.answering():
        command = player.post("/roll сила")
    link = f"https://t.me/c/{str(forum.chat.id).removeprefix('-100')}/{topic}/{command.id}"
    assert f'href="{link}"' in (await exported(player, "html")).decode()


async def test_the_undone_can_be_seen_alone_and_leaves_no_trace_on_a_plot(table, page):
    await play(table, PRISON, "gm: /wound Лом 2 сорвался", "anya: /roll 2d6", "gm: /undo 5")
    await opened(page, table.anya)
    await expect(page.locator("#n6 p")).to_contain_text("Лом · 2к6")
    health = page.locator("figure", has_text="Здоровье").first
    assert "V" not in await health.locator(".line").get_attribute("d")
    for label in ("Посты", "Броски", "События", "Служебное"):
        await page.get_by_label(label).uncheck()
    await expect(page.locator("article:visible")).to_contain_text(["сорвался"])
    await expect(page.locator("article:visible")).to_have_count(1)


async def test_the_slider_follows_the_filters_and_the_scrolling(table, page):
    await play(table, PRISON, *["anya: /roll сила", "borya: /roll башка"] * 8)
    await opened(page, table.anya)
    await page.locator("#n8").evaluate("beat => beat.scrollIntoView()")
    await expect(page.locator("output")).to_contain_text("№8")
    await page.get_by_label("Персонаж", exact=True).select_option(label="Седой")
    await page.get_by_label("Момент игры").fill("1")
    await page.get_by_label("На шаг вперёд").click()
    await expect(page.locator("output")).to_contain_text("№8")
    await expect(page.locator("#n8")).to_be_in_viewport()
