"""The picture half of `/bio`."""

import asyncio
import re
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image
from sqlalchemy import select

from eventstore import games, schema
from eventstore.writes import Write, commit
from tests.support.chats import elsewhere
from tests.support.pictures import colour_of, picture
from tgbot.game.commands import portraits
from tgbot.game.pictures import SIDE, shrunk
from tgbot.parsing.errors import Invalid
from tgbot.sandbox.emulator.model import Photo

ORIENTATION, MAKE = 0x112, 0x10F


async def face(person, name):
    photos = [each.document for each in (await person.say(f"/bio {name}")).messages]
    return colour_of(photos[0].content) if isinstance(photos[0], Photo) else None


async def faces_in_chronicle(person):
    page = (await person.say("/export html")).card.document.content.decode()
    return [colour_of(b64decode(each)) for each in re.findall(r"jpeg;base64,([^\"]+)", page)]


async def stored(table):
    async with table.logs() as logs:
        return await logs[0].db.rows(select(schema.pictures))


@pytest.fixture
def shrink(tmp_path):
    async def shrink(content):
        (tmp_path / "file").write_bytes(content)
        return await shrunk(tmp_path / "file")

    return shrink


async def test_a_picture_is_kept_small_upright_and_without_its_metadata(shrink):
    exif = Image.Exif()
    exif[ORIENTATION], exif[MAKE] = 6, "MyPhone"
    kept = await shrink(picture(size=(2000, 1000), exif=exif, comment="at home"))
    assert Image.open(BytesIO(kept)).size == (SIDE // 2, SIDE)
    assert b"MyPhone" not in kept and b"at home" not in kept
    for format in ("PNG", "WEBP", "GIF", "BMP"):
        assert colour_of(await shrink(picture("blue", format=format))) == "blue"
    assert colour_of(await shrink(picture((0, 0, 0, 0), format="PNG", mode="RGBA"))) == "white"


async def test_what_is_no_usable_picture_gets_its_cause(shrink):
    for content, cause in (
        (b"%PDF-1.7", "не картинка"),
        (picture(format="TIFF"), "не картинка"),
        (picture(size=(900, 900))[:2000], "повреждён"),
        (picture(0, (6000, 5000), "PNG", "1"), "мегапикселей"),
    ):
        with pytest.raises(Invalid) as refusal:
            await shrink(content)
        assert cause in refusal.value.reason


async def test_a_portrait_comes_as_a_caption_a_reply_or_a_file_and_undo_takes_it_back(yard):
    anya, gm = yard.anya, yard.gm
    assert "новый портрет" in await anya.say("/bio шрам на щеке", photo=picture("red"))
    shown = await yard.borya.say("/bio Лом")
    assert "шрам" in shown and colour_of(shown.card.document.content) == "red"
    await anya.say("/bio", reply_to=anya.post("вот так лучше", photo=picture("green")))
    assert await face(gm, "Лом") == "green" and "шрам" in await gm.say("/bio Лом")
    await gm.say("/bio", document=("лом.png", picture("blue", format="PNG")))
    await gm.tap("Лом")
    assert await faces_in_chronicle(anya) == ["blue"]
    await gm.say("/undo 7")
    assert await face(gm, "Лом") == "green"

    before = await yard.actions()
    assert "не картинка" in await anya.say("/bio другое", document=("лом.jpg", b"not one"))
    assert "портрет" not in await yard.borya.say("/bio Лом", photo=picture())
    assert "шрам" in await yard.borya.say("/bio Лом", reply_to=anya.post("", photo=picture()))
    assert await yard.actions() == before and len(await stored(yard)) == 3

    await anya.say("/bio убрать портрет")
    assert await face(gm, "Лом") is None and "шрам" in await gm.say("/bio Лом")
    await anya.tap("Вернуть прежний портрет")
    await anya.say("/bio " + "длинно " * 300)
    photo, text = (await gm.say("/bio Лом")).messages
    assert colour_of(photo.document.content) == "green" and text.text.count("длинно") == 300
    await yard.assert_projections_match_the_log()


async def test_by_taps_from_the_sheet_and_erased_with_its_sender_or_its_game(table):
    anya, gm = table.anya, table.gm
    await gm.say("/newgame ставки")
    await anya.say("/char Рик, плут 1")
    await anya.say("/sheet")
    await anya.tap("Описание")
    await anya.tap("Добавить портрет")
    again = await anya.answer("сейчас")
    assert "нужна картинка" in again
    assert "новый портрет" in await anya.say("", photo=picture(), reply_to=again.card)
    # A picture with no words answers no other prompt.
    assert not await anya.say("", photo=picture(), reply_to=(await anya.say("/note")).card)
    assert not await anya.private.say("", photo=picture())
    assert "увидят все" in await anya.private.say("/bio рыжий", photo=picture("green"))
    await anya.private.tap("Да, в группу")
    assert await face(gm, "Рик") == "green"

    exported = await gm.say("/export json")
    host = elsewhere(gm)
    assert "Портретов" in exported
    assert "Портретов" in await host.say("/import", document=exported.card.document)
    assert await face(host, "Рик") is None

    await gm.say("/npc Стражник")
    await gm.say("/bio Стражник", photo=picture("blue"))
    await anya.say("/forgetme")
    await anya.tap("Да")
    assert await face(gm, "Рик") is None and await faces_in_chronicle(gm) == ["blue"]
    assert len(await stored(table)) == 1
    async with table.logs() as logs:
        write = Write()
        for log in logs:
            games.erase(write, log.game_id)
        await commit(logs[0].db, [write])
        assert await logs[0].db.rows(select(schema.pictures)) == []


async def test_a_hidden_portrait_is_the_gms_until_its_character_is_revealed(yard):
    gm = yard.gm.private
    await gm.say("/npc Шпик, охранник")
    await gm.say("/bio Шпик в штатском", photo=picture("blue"))
    assert await face(gm, "Шпик") == "blue" and await faces_in_chronicle(gm) == ["blue"]
    for person in (yard.gm, yard.anya.private):
        assert await face(person, "Шпик") is None and await faces_in_chronicle(person) == []
    ((_, id, *_),) = await stored(yard)
    assert id not in (await yard.gm.say("/export json")).card.document.content.decode()
    assert "портрет" not in yard.transcript() and "штатском" not in yard.transcript()
    await gm.say("/reveal Шпик")
    assert await face(yard.anya, "Шпик") == "blue"


async def test_the_game_plays_on_while_a_picture_is_being_shrunk(yard, monkeypatch):
    started, may_end = asyncio.Event(), asyncio.Event()

    async def slowly(path):
        started.set()
        await may_end.wait()
        return await shrunk(path)

    monkeypatch.setattr(portraits, "shrunk", slowly)
    yard.anya.private.post("/bio", photo=picture())
    await started.wait()
    yard.gm.post("/item Лом +пайка")
    await yard.until(lambda: "№5" in yard.transcript())
    may_end.set()
    await yard.settle()
    assert "новый портрет · №6" in yard.transcript() and "пайка" in await yard.anya.say("/sheet")


async def test_a_description_is_shown_even_where_its_photo_is_refused(yard):
    await yard.anya.say("/bio тонкий", photo=picture(size=(2, 100)))
    shown = await yard.anya.say("/bio")
    assert "тонкий" in shown and "Картинку отправить не удалось" in shown
