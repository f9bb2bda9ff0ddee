"""The practice page's own features, in Chromium at 360 px."""

from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from tests.support.pictures import picture
from tgbot.sandbox.emulator.methods import Methods
from tgbot.sandbox.emulator.model import Document
from tgbot.sandbox.emulator.params import Params
from tgbot.sandbox.practice.scenes import ANYA, BORIS, GM, VIKA

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = '<img src=x onerror="document.title=1"> &amp; <b>я</b>'


@pytest.fixture
def post(practice):
    """Puts a message of any shape into the empty chat, as the bot."""

    async def post(**params):
        room = practice.room
        methods = Methods(room.telegram)
        send = methods.send_document if "document" in params else methods.send_message
        await send(Params(params, chat_id=room.groups["empty"].id))
        room.touch()

    return post


async def test_what_people_type_stays_text(phone):
    await phone.open("empty")
    await phone.say(MARKUP)
    await expect(phone.last.locator(".text")).to_have_text(MARKUP)
    await phone.click("Ответить")
    await phone.say("ответ")
    await expect(phone.last.locator(".quote")).to_contain_text(MARKUP)
    await expect(phone.page.locator("img")).to_have_count(0)


async def test_a_picture_is_sent_and_drawn_as_a_photo(phone):
    await phone.open("empty")
    file = {"name": "лицо.jpg", "mimeType": "image/jpeg", "buffer": picture()}
    await phone.page.locator("#file").set_input_files(file)
    await phone.say("вот")
    await expect(phone.last.locator("img")).to_have_js_property("naturalWidth", 60)


async def test_a_refused_message_stays_in_the_box(phone):
    await phone.open("empty")
    await phone.stop_fading()
    await phone.say("я" * 4097)
    await expect(phone.page.get_by_role("status")).to_contain_text("4096")
    await expect(phone.page.get_by_role("textbox")).to_have_value("я" * 4097)


async def test_formatting_is_drawn_and_a_command_is_tappable(phone, post):
    await phone.open("empty")
    await post(
        text="🎲 <b>да <i>нет</i></b> <tg-spoiler>тайна</tg-spoiler> /d100", parse_mode="HTML"
    )
    await expect(phone.last.locator(".text b i")).to_have_text("нет")
    await phone.last.locator(".spoiler").click()
    await expect(phone.last.locator(".spoiler")).to_have_count(0)
    await phone.last.get_by_role("link", name="/d100").click()
    await expect(phone.last).to_contain_text("к100")


async def test_a_label_too_long_for_telegram_wraps_and_is_noticed(phone, post):
    label = "Очень длинная подпись кнопки"
    await phone.open("empty")
    row = [{"text": text, "callback_data": "a"} for text in (label, "Да")]
    await post(text="я", reply_markup={"inline_keyboard": [row]})
    button = phone.page.get_by_role("button", name=label)
    assert await button.evaluate("button => button.scrollWidth <= button.clientWidth")
    await phone.settle()
    assert phone.cut_labels == {label}


async def test_a_button_answers_with_a_pop_up_and_refuses_a_stranger(phone):
    await phone.open("prison")
    await phone.stop_fading()
    await phone.become(ANYA)
    await phone.tap("Бросить")
    await expect(phone.page.get_by_role("alertdialog")).to_be_visible()
    await phone.click("OK")
    await phone.become(VIKA)
    await phone.tap("Бросить")
    await expect(phone.page.get_by_role("status")).to_contain_text("🎲")


async def test_a_question_opens_the_reply_box_of_its_person_only(phone):
    await phone.open("empty")
    await phone.tap("Тюрячка")
    await phone.become(ANYA)
    await phone.tap("Создать персонажа")
    await phone.become(BORIS)
    await expect(phone.page.locator("#replying")).to_be_hidden()
    await phone.become(ANYA)
    await expect(phone.page.locator("#replying")).to_contain_text("Как зовут")


async def test_typing_a_slash_narrows_the_menu(phone):
    await phone.open("empty")
    await phone.page.get_by_role("textbox").fill("/he")
    await expect(phone.page.locator("#menu b")).to_have_text(["/help"])
    await phone.click("/help", "#menu")
    await expect(phone.page.locator(".mine .text")).to_have_text(["/help"])
    await expect(phone.page.get_by_role("textbox")).to_be_empty()


async def test_the_pinned_card_is_one_tap_away(phone):
    await phone.open("prison")
    await phone.stop_fading()
    await phone.click("Закреплённое")
    await expect(phone.page.locator(".found")).to_contain_text("Стол")
    await expect(phone.page.locator(".found")).to_be_in_viewport()


async def test_files_go_down_and_up(practice, phone, post, tmp_path):
    await phone.open("empty")
    await post(document=Document("хроника.html", b"\0\xff"))
    async with phone.page.expect_download() as downloading:
        await phone.click("хроника.html")
    download = await downloading.value
    assert download.suggested_filename == "хроника.html"
    await download.save_as(tmp_path / "saved")
    assert (tmp_path / "saved").read_bytes() == b"\0\xff"

    upload = {"name": "<b>игра.jsonl", "mimeType": "text/plain", "buffer": b"\0\xff"}
    await phone.page.locator("#file").set_input_files(upload)
    await phone.say("вот")
    await expect(phone.last.locator(".file b")).to_have_text("<b>игра.jsonl")
    assert practice.room.groups["empty"].messages[-1].document == ("<b>игра.jsonl", b"\0\xff")


async def test_each_person_has_their_own_private_chat(phone):
    await phone.open("empty")
    await phone.from_drawer("Личный чат")
    await phone.click("Запустить бота")
    await expect(phone.messages).to_have_count(2)
    await phone.become(ANYA)
    await expect(phone.messages).to_have_count(0)
    await phone.become(GM)
    await expect(phone.messages).to_have_count(2)


async def test_a_tip_is_typed_for_its_person_and_the_clock_rings_its_deadline(phone):
    await phone.open("prison")
    await phone.become(ANYA)
    await phone.from_drawer("/wound")
    await phone.click("Отправить")
    await phone.click("Перевести часы")
    await phone.click("+30 мин")
    await expect(phone.page.get_by_role("button", name="Успели")).to_be_visible()


async def test_a_chat_is_started_afresh_only_after_asking(phone):
    await phone.open("empty")
    await phone.tap("Ставки")
    await phone.from_drawer("Начать этот чат заново")
    await phone.click("Оставить")
    assert "Создать персонажа" in await phone.chat_text()
    await phone.click("Начать этот чат заново")
    await phone.click("Стереть")
    await expect(phone.messages).to_have_count(1)
    assert await phone.has_button("Тюрячка")


async def test_the_page_explains_itself_once_and_keeps_its_seat_in_the_games_time(practice, phone):
    page, room = phone.page, practice.room
    await phone.open("stakes")
    await expect(page.get_by_text("Это учебный стол")).to_be_in_viewport()
    await phone.click("Понятно")
    await phone.say("/settings пояс Asia/Vladivostok")
    sent = room.groups["stakes"].messages[-1].date.astimezone(ZoneInfo("Asia/Vladivostok"))
    await expect(phone.last.locator("time")).to_have_text(f"{sent:%H:%M}")

    await phone.become(ANYA)
    await page.get_by_role("textbox").fill("черновик")
    for reopen in page.reload, lambda: page.goto(phone.url):
        await reopen()
        await phone.settle()
        await expect(page.locator("#people [aria-pressed=true]")).to_have_text(ANYA)
        await expect(page.locator("#title")).to_have_text("Ставки")
    await expect(page.get_by_role("textbox")).to_have_value("черновик")
    await expect(page.locator("#intro")).to_be_hidden()


async def test_the_forum_has_topics_and_days_can_be_skipped(phone):
    await phone.open("forum")
    await expect(phone.last).to_contain_text("Дедлайн")
    await phone.click("Ваншот", "#topics")
    await phone.say("/party")
    await expect(phone.last).to_contain_text("Одна ночь")
    await phone.click("Перевести часы")
    await phone.click("+7 дней")
    assert "Дедлайн" not in await phone.chat_text()
    await expect(phone.page.locator("#topics .badge")).to_have_count(3)
    await phone.click("Перевал", "#topics")
    reminder = phone.messages.filter(has_text="Напоминание")
    await expect(reminder).to_have_count(1)
    assert await phone.has_button("Продлить") and not phone.cut_labels
