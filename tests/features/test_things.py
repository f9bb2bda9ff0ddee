"""Counted things, hand-overs, the stash and counters, through the bot."""

import gzip
from pathlib import Path

import pytest

from tests.chronicle.logfiles import exported
from tests.support.chats import elsewhere
from tests.support.table import Table
from tests.third_system.presenter import CoinsPresenter
from tgbot.systems import PRESENTERS

RECORDED = Path(__file__).parents[1] / "formats/recorded"


async def things(player, name=""):
    return (await player.say(f"/sheet {name}")).text.partition("Вещи: ")[2].partition("\n")[0]


async def test_a_count_is_set_exactly(yard):
    anya = yard.anya
    for line, after in {
        "сигареты =10": "сигареты ×10",
        "=4 сигареты": "сигареты ×4",
        "сигарет = 7, спички=2": "сигареты ×7, спички ×2",
        "Лом спички =0": "сигареты ×7",
        "сигареты =7": "сигареты ×7",
        "+сигареты =3": "сигареты ×7",
        "сигареты =99999999999": "сигареты ×7",
    }.items():
        await anya.say(f"/item {line}")
        assert await things(anya) == after, line
    await yard.borya.say("/item Лом сигареты =1")
    for count in (5, 2):
        assert "сигарет" not in await anya.say(f"/secret item сигареты ={count}")
    assert await things(anya) == "сигареты ×7"
    assert "×2" in await things(anya.private)


async def test_things_are_counted_and_bad_counts_change_nothing(yard):
    anya = yard.anya
    for line in ("+5 сигарет", "-2 сигареты", "+сигарета x3", "сигареты +2", "-две сигареты"):
        await anya.say(f"/item {line}")
    assert await things(anya) == "сигареты ×6"
    assert "🎲 4" in await anya.say("/item +к6 сигарет", dice=[4])
    assert "6 → 11" in await yard.gm.say("/adjust 10 +1")
    assert "новая вещь: 9 мм патрон" in await anya.say("/item +9 мм патрон, 🚬 x2")
    await anya.say("/item +ключ от двери, +ключ от сейфа, +2 заточки — из ложки, острые")
    made = len(await yard.actions())
    for line, cause in {
        "-12 сигарет": "×11",
        "+1000001 сигарета": "1000000",
        "+0 сигарет": "от 1",
        "+5": "название",
        "+2 сигареты 3 спички": "запятую",
        "-ключ": "несколько вещей",
        "-сигареты": "сколько",
    }.items():
        assert cause in await anya.say(f"/item {line}"), line
    assert len(await yard.actions()) == made
    assert "11 → 8" in await anya.tap("3")
    assert await things(anya, "Лом №7") == "сигареты ×6"

    sheet = (await anya.say("/sheet")).text
    await yard.vera.say("/char " + sheet.replace("Лом", "Шнырь"))
    assert await things(yard.vera) == await things(anya)
    assert "2 → 1" in await yard.vera.say("/item -заточку")


async def test_a_hand_over_is_read_in_any_order_and_undone_as_one(yard):
    gm, anya = yard.gm, yard.anya
    await anya.say("/item +20 сигарет, +лом")
    for player, line, told in (
        (anya, "/give Седому 2 сигареты", "Лом → Седой · сигареты ×2 · №6\nЛом: 20 → 18\nСедой: 0"),
        (anya, "/дать пару сигарет Седому за пайку", "Седой · сигареты ×2 · за пайку"),
        (anya, "/передать лом Седому", "Лом → Седой · лом"),
        (yard.borya, "/give Лому лом", "Седой → Лом · лом"),
        (anya, "/give сигарету в общак", "Лом → Общак · сигарета"),
        (gm, "/give Кабану от Седого сигарету", "Седой → Кабан"),
        (gm, "/give Лом Кабан сигареты x3", "Кабан: 1 → 4"),
        (gm, "/give Седому сигарету", "Кто передаёт?"),
        (anya, "/give Седой Кабану сигарету", "не ваш"),
        (anya, "/give Седому и Кабану сигарету", "одному"),
        (anya, "/give Васе сигарету", "Не знаю персонажа"),
        (anya, "/give Лому сигарету", "себе"),
        (anya, "/give Седому 13 сигарет", "×12"),
    ):
        assert told in await player.say(line), line
    await gm.say("/undo 12")
    assert (await things(gm, "Лом"), await things(gm, "Кабан")) == ("сигареты ×15, лом", "сигарета")


async def test_trade_by_taps(yard):
    gm, anya = yard.gm, yard.anya
    await gm.say("/stash +9 чая")
    assert "только мастер" in await anya.say("/stash +чай")
    assert "Общак: чай ×9" in await anya.say("/party")
    for label in ("Общак", "Взять", "чай", "Другое число"):
        await anya.tap(label)
    assert "Общак: 9 → 2" in await anya.answer("7")
    await anya.say("/sheet")
    for label in ("Вещи", "Передать", "Седой", "чай"):
        await anya.tap(label)
    assert "Седой: 0 → 7" in await anya.tap("Все")


async def test_a_secret_hand_over_is_known_to_the_two_and_the_gm(yard):
    gm, anya, borya, vera = (each.private for each in (yard.gm, yard.anya, yard.borya, yard.vera))
    await yard.vera.say("/char Щегол, пария")
    await yard.anya.say("/item +5 маляв")
    for person in (gm, anya, borya, vera):
        await person.say("/start")
    handed = await anya.say("/secret give Седому 2 малявы — задаток")
    assert {each.chat for each in handed.messages} == {gm.chat, anya.chat, borya.chat}
    assert "5 → 3" not in yard.transcript(borya.chat)
    for person, knows in ((gm, True), (anya, True), (borya, True), (vera, False), (yard.gm, False)):
        assert ("С1" in await person.say("/history задаток")) is knows
        assert ("задаток" in (await exported(person, "html")).decode()) is knows
    assert await things(yard.gm, "Лом") == "малявы ×5"
    assert await things(anya) == "малявы ×3 (для всех — 5) 🤫"
    assert await things(borya) == "малявы ×2 🤫"
    assert "×3" in await anya.say("/give Щеглу 4 малявы")
    refusals = [await yard.borya.say(f"/secret give Лому 3 {each}") for each in ("малявы", "ножа")]
    assert refusals[0].text == refusals[1].text

    assert {anya.chat, borya.chat} <= {each.chat for each in (await gm.say("/undo С1")).messages}
    await gm.tap("Вернуть")
    await gm.say("/reveal С1")
    assert (await things(vera, "Лом"), await things(vera, "Седой")) == ("малявы ×3", "малявы ×2")
    await yard.assert_projections_match_the_log()
    for keeper in (gm, yard.gm):
        log, host = await exported(keeper), elsewhere(yard.gm)
        await host.say("/import", document=("log.jsonl", log))
        assert await things(host, "Лом") == "малявы ×3"


async def test_a_counter_rises_fills_and_goes(yard):
    gm = yard.gm
    await gm.say("/counter Тревога 0/6")
    card = await gm.say("/counter тревогу +2 шум")
    assert "Тревога: 2/6 · шум" in card and "▰▰▱▱▱▱" in card
    assert "только мастер" in (await yard.anya.tap("+1")).popup
    assert "Тревога: 3/6" in await gm.tap("+1", on=card)
    assert "Тревога" in (await gm.say("/counter Тревга +1")).labels
    assert "Прибавить 2" in (await gm.say("/counter Тревога 2")).labels
    assert "до 6" in await gm.say("/counter Тревога =7")
    full = await gm.say("/counter Тревога +к6", dice=[5])
    assert "6/6" in full and "не вошло: 2" in full and gm.user.id in full.card.mentions
    await gm.say("/counter Лом долг =-5")
    await gm.say("/counter Лом +35 долг")
    assert "долг: 30" in await yard.anya.say("/sheet")
    assert "Тревога: 6/6" in await yard.anya.say("/party")
    assert "Тревога: 2/6" in await yard.anya.say("/replay 6")
    page = (await exported(gm, "html")).decode()
    assert "Тревога по ходу игры" in page and "долг по ходу игры" in page
    assert "Открыть сейф 2: 0/4" in await gm.say("/counter Открыть сейф 2 0/4")
    await gm.say("/counter удалить тревогу")
    assert "Тревога" not in await yard.anya.say("/counter")
    assert "Тревога: 6/6" in await gm.say("/undo 12")


async def test_a_counter_is_known_whichever_of_those_named_has_it(yard):
    await yard.gm.say("/counter Седой долг =30")
    assert "Прибавить 5" in (await yard.gm.say("/counter все долг 5")).labels
    await yard.gm.private.say("/secret counter Седой подозрение 3")
    await yard.gm.private.say("/counter Лом Седой подозрение +1")
    assert "подозрение" not in yard.transcript()


async def test_a_secret_counter_is_the_gms_alone_until_revealed(yard):
    gm, anya = yard.gm, yard.anya
    await anya.private.say("/start")
    await gm.private.say("/counter Шмон 1/4")
    await gm.private.tap("Втайне")
    await gm.private.say("/secret counter Лом подозрение 7")
    assert "Шмон: 2/4" in await gm.private.say("/counter шмон +1")
    await gm.private.say("/npc Шпик, охранник")
    await gm.private.say("/counter Шпик доносы 36/37")
    assert "заполнен" in await gm.say("/counter Шпик доносы +1")
    assert "заполнен" not in yard.transcript()
    await gm.private.say("/secret npc Стукач")
    assert "🎲 3" in await gm.private.say("/item Стукач +к6 маляв", dice=[3])
    assert (await yard.actions())[-1].secret
    for reader in (gm, anya.private):
        seen = [(await reader.say(f"/{each}")).text for each in ("party", "sheet Лом", "counter")]
        seen += [(await exported(reader, each)).decode() for each in ("html", "json")]
        assert not any(word in "".join(seen) for word in ("Шмон", "подозрение", "доносы", "маляв"))
    assert "здесь нет" in await gm.say("/counter Шмон удалить")
    await gm.private.say("/reveal шмон")
    assert "Шмон: 2/4" in await anya.say("/party")


@pytest.mark.parametrize("system", ["ставки", "орлянка"])
async def test_every_system_has_it(sqlite_url, tmp_path, system):
    async with Table(sqlite_url, tmp_path, presenters=(*PRESENTERS, CoinsPresenter())) as table:
        await table.gm.say(f"/newgame {system}")
        await table.anya.say("/char Ян")
        await table.borya.say("/char Берта")
        await table.anya.say("/item +3 стрелы")
        await table.anya.say("/give Берте 2 стрелы")
        await table.gm.say("/counter Берта долг +30")
        assert "Вещи: стрелы ×2\n📊 долг: 30" in await table.borya.say("/sheet")


async def test_a_game_of_release_1_opens_with_its_things_and_can_use_all_this(sqlite_url, tmp_path):
    (tmp_path / "sotka.db").write_bytes(gzip.decompress((RECORDED / "things.db.gz").read_bytes()))
    table = Table(sqlite_url, tmp_path)
    table.telegram.restart_ids()
    async with table:
        gm, anya = table.gm, table.anya
        await table.assert_projections_match_the_log()
        assert await things(anya) == "5 сигарет, пайка, пайка, нож"
        await anya.say("/give в общак пайку")
        assert await things(anya) == "5 сигарет, пайка, нож"
        assert "Лом: 5 → 3" in await anya.say("/give Седому 2 сигареты")
        assert "Лом: 3 → 0" in await anya.private.say("/secret give Седому 3 записки")
        assert "1/6" in await gm.say("/counter Тревога 1/6")
        await gm.say("/undo 7")
        assert await things(anya) == "5 сигарет, пайка, нож"
