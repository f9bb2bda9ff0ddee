"""Macros, tables and lots through the bot."""

from tests.chronicle.logfiles import exported

RUMOURS = "/table слухи\n1-3 шмон ночью\n4 этап через [[2d6]] дн."


async def test_a_macro_is_saved_rolled_deleted_and_restored(yard):
    await yard.anya.say("/macro урон 2d6+3")
    rolled = await yard.anya.say("/r Урон +1 по Кабану", dice=[1, 2])
    assert rolled.text == "Аня · 2к6+3+1 · урон · по Кабану · №6\n🎲 1 + 🎲 2 +3 +1 = 7"
    assert "чужой" in await yard.borya.say("/r урон")
    assert "нет макроса" in await yard.borya.say("/macro -урон")
    await yard.anya.say("/macro -урон")
    assert "🎲" not in await yard.anya.say("/r урон")  # Nor is it a slip of «прон».
    await yard.gm.say("/undo 7")
    assert "= 6" in await yard.anya.say("/r урон", dice=[1, 2])
    await yard.assert_projections_match_the_log()


async def test_a_macro_for_everyone_is_the_gms_and_yields_to_ones_own(yard):
    assert "только мастер" in await yard.anya.say("/macro всем удар d6")
    await yard.gm.say("/macro всем тяжёлый удар: d6+сила")
    assert "= 21" in await yard.anya.say("/r тяжелый удар", dice=[1])
    assert "= 11" in await yard.gm.say("/r Кабан тяжёлый удар", dice=[1])
    assert "только мастер" in await yard.anya.say("/macro -тяжёлый удар")
    await yard.anya.say("/macro тяжёлый удар d4+1")
    assert "= 2" in await yard.anya.say("/r тяжёлый удар", dice=[1])


async def test_a_macro_needs_a_name_of_its_own_and_dice(yard):
    causes = {"сила d6": "занято", "Кабан d6": "занято", "2d6": "название", "нож острый": "кубики"}
    for typed, cause in {**causes, "нож d6/0": "ноль", f"{'н' * 65} d6": "64"}.items():
        assert cause in await yard.anya.say(f"/macro {typed}")
    await yard.anya.say("/macro пара d20, d8")
    assert "несколько бросков" in await yard.anya.say("/r пара +1")


async def test_macros_and_the_last_roll_are_played_by_taps(yard):
    await yard.anya.say("/macro")
    await yard.anya.tap("Записать")
    await yard.anya.answer("нож d4+1")
    await yard.anya.say("/roll")
    assert "= 3" in await yard.anya.tap("нож", dice=[2])
    await yard.anya.say("/roll сила 60 +5", dice=[50])
    await yard.borya.say("/roll 2d20kh1+ум", dice=[1, 2])
    await yard.anya.say("/roll")
    assert "= 35 против 60" in await yard.anya.tap("Ещё раз", dice=[10])
    assert "нож" not in (await yard.borya.say("/roll")).labels
    assert "= 9" in await yard.borya.tap("Ещё раз", dice=[9, 2])
    await yard.anya.say("/macro")
    await yard.anya.tap("Удалить")
    assert "удалён" in await yard.anya.tap("− нож")


async def test_a_table_is_written_rolled_deleted_and_restored(yard):
    assert "только мастер" in await yard.anya.say(RUMOURS)
    await yard.gm.say(RUMOURS)
    assert "🎲 3 → шмон ночью" in await yard.anya.tap("Бросить", dice=[3])
    rolled = await yard.anya.say("/таблица Слухи", dice=[4, 2, 5])
    assert "🎲 4 → этап через 7 дн.\n2к6: 🎲 2 + 🎲 5 = 7" in rolled
    assert "этап через 7" in await yard.anya.say("/history этап")
    assert "Заменить" in (await yard.gm.say("/table слухи\nБарак гудит.")).labels
    assert "только мастер" in await yard.anya.say("/table -слухи")
    await yard.gm.say("/table -слухи")
    assert "нет" in await yard.anya.say("/table слухи")
    await yard.gm.say("/undo 8")
    await yard.anya.say("/table")
    assert "шмон" in await yard.anya.tap("слухи", dice=[1])


async def test_a_table_is_written_and_deleted_by_taps(yard):
    await yard.gm.say("/table")
    await yard.gm.tap("Записать")
    await yard.gm.answer("погода\nснег\nдождь")
    await yard.gm.say("/table")
    await yard.gm.tap("Посмотреть")
    assert "1. снег\n2. дождь" in await yard.gm.tap("погода")
    assert "удалена" in await yard.gm.tap("Удалить")


async def test_what_is_written_in_private_shows_only_what_is_rolled(yard):
    await yard.gm.private.say("/table кладовая\nсеребро\nМАРКЕР [[d6]]")
    await yard.anya.private.say("/macro ядище 3d4 МАРКЕР")
    for line in ("/table", "/table кладов", "/macro", "/roll", "/history маркер", "/history"):
        for person in (yard.gm, yard.anya):
            await person.say(line)
        await yard.borya.private.say(line)
    files = [(await exported(yard.borya, kind)).decode() for kind in ("json", "html")]
    seen = "".join([yard.transcript(), yard.transcript(yard.borya.private.chat), *files])
    assert [word for word in ("кладовая", "ядище", "МАРКЕР", "серебро") if word in seen] == []

    assert "🎲 1 → серебро" in await yard.borya.say("/table кладовая", dice=[1])
    await yard.gm.say("/table -кладовая")
    assert "МАРКЕР" not in yard.transcript() + (await exported(yard.borya)).decode()
    assert "= 6" in await yard.anya.say("/r ядище", dice=[1, 2, 3])


async def test_a_secret_never_takes_the_place_of_an_open_table_or_macro(yard):
    await yard.gm.say(RUMOURS)
    await yard.gm.say("/macro урон 2d6")
    for line in (
        "table Слухи\nраз\nдва",
        "macro урон d4",
        "secret table -слухи",
        "secret macro -урон",
    ):
        assert "уже есть в списке группы" in await yard.gm.private.say(f"/{line}")
    assert "слухи" in (await yard.anya.say("/table")).labels
    assert "урон: 2d6" in await yard.gm.say("/macro")


async def test_an_open_table_or_macro_neither_erases_nor_betrays_a_secret_namesake(yard):
    await yard.gm.private.say("/table слухи\nподкоп\nстукач")
    await yard.gm.private.say("/table слухи_2\nбунт\nпобег")
    await yard.anya.private.say("/macro урон d4+10")
    await yard.gm.say("/table погода\nснег\nдождь")
    await yard.gm.say(RUMOURS)
    await yard.anya.say("/macro урон d6")
    assert (await yard.anya.say("/table")).labels[:3] == ["погода", "слухи", "Посмотреть…"]
    assert "шмон" in await yard.anya.say("/table слухи", dice=[1])
    assert "урон: d6" in await yard.anya.say("/macro")
    seen = yard.transcript() + (await exported(yard.borya)).decode()
    assert [word for word in ("слухи_", "урон_", "подкоп", "d4+10") if word in seen] == []

    assert "🤫 слухи_3" in (await yard.gm.private.say("/table")).labels
    assert "подкоп" in await yard.gm.say("/table слухи_3", dice=[1])
    assert "= 11" in await yard.anya.say("/r урон_2", dice=[1])
    await yard.assert_projections_match_the_log()


async def test_a_revealed_table_leaves_no_secret_copy(yard):
    await yard.gm.private.say("/table слухи\nподкоп\nстукач")
    await yard.gm.say("/reveal С1")
    assert (await yard.gm.private.say("/table")).labels[:2] == ["слухи", "Посмотреть…"]


async def test_a_lot_is_drawn_by_a_logged_die(yard):
    assert "🎲 2 → Седой" in await yard.anya.say("/choose все", dice=[2])
    for choices in ("лево, прямо вниз", "лево или прямо вниз?", "лево\nпрямо вниз"):
        assert "→ прямо вниз\n" in await yard.anya.say(f"/жребий {choices}", dice=[2])
    assert "→ 2,5" in await yard.anya.say("/choose 1,5, 2,5", dice=[2])
    assert "от 2 до 100" in await yard.anya.say("/choose лево")
    await yard.anya.say("/choose")
    await yard.anya.tap("Свои варианты")
    assert "→ раз" in await yard.anya.answer("раз, два", dice=[1])
    await yard.gm.private.say("/secret choose ТЕНЬ, СВЕТ", dice=[1])
    assert "ТЕНЬ" not in yard.transcript()
    assert "🎲 1 → ТЕНЬ" in await yard.gm.say("/reveal С1")
    assert len(await yard.events("RollMade")) == 7
    for typed, shown in (
        ("а, б — куда, братва?", "Жребий · куда, братва? · №"),
        ("а, б - хвост", "→ б\n"),
        ("Кто идёт: Лом, Седой", "Жребий · Кто идёт · №"),
        ("все — кто дежурит", "→ Седой\n"),
        ("Лом — налево, Седой — направо", "→ Седой — направо\n"),
        ("а\nб — тихо\nв", "→ б — тихо\n"),
    ):
        assert shown in await yard.anya.say(f"/choose {typed}", dice=[2]), typed
