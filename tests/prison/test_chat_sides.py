"""Brawls through the running bot: their sides, and a keyboard that fits a phone."""

from tests.support.table import labels


def rows(card):
    return [[button.label for button in row] for row in card.buttons]


def sides(answer):
    """The names on the round's card, with «|» between sides."""
    card = next(message for message in answer.messages if "выберите ход" in message.text)
    marked = [line for line in card.text.split("\n") if line[0] in "⏳✅—"]
    return " ".join("|" if line[0] == "—" else line.split()[1] for line in marked)


async def test_sides_are_typed_in_any_case_and_in_several_ways(prison):
    for player, typed, expected in (
        (prison.gm, "Лом Кабан Седой", "Лом Седой | Кабан"),
        (prison.gm, "Лом и Кабан против Седого", "Лом Кабан | Седой"),
        (prison.gm, "Лом с Кабаном vs Седой, Щегол", "Лом Кабан | Седой Лёха"),
        (prison.gm, "Лом против всех", "Лом | Седой Лёха"),
        (prison.gm, "все против Кабана", "Лом Седой Лёха | Кабан"),
        (prison.gm, "Лом против Седой против Кабан", "Лом Седой Кабан"),
        (prison.gm, "каждый за себя Лом Седой Кабан", "Лом Седой Кабан"),
        (prison.gm, "все против всех", "Лом Седой Лёха"),
        (prison.anya, "против Седого и Кабана", "Лом | Седой Кабан"),
    ):
        assert sides(await player.say(f"/fight {typed}")) == expected, typed
        await prison.gm.say("/fight стоп")
    assert "на двух сторонах" in await prison.gm.say("/fight Лом против Лом Кабан")
    assert "Не знаю персонажа" in await prison.gm.say("/fight Лом против Никиты")


async def test_the_gm_changes_sides_by_taps_and_by_typing_and_history_tells_it(prison):
    gm = prison.gm
    await gm.say("/fight Лом Седой Кабан")
    assert "только мастер" in (await prison.anya.tap("Стороны")).popup
    assert "только мастер" in await prison.anya.say("/fight Лом против Седого")
    await gm.tap("Стороны")
    await gm.tap("Седой")
    changed = await gm.tap("Заодно: Кабан")
    assert (
        "Стало: Лом\n— против —\nСедой и Кабан" in changed and sides(changed) == "Лом | Седой Кабан"
    )
    assert sides(await gm.say("/fight каждый за себя")) == "Лом Седой Кабан"
    assert sides(await gm.say("/undo 8")) == "Лом | Седой Кабан"
    assert sides(await prison.vera.say("/fight против Кабана")) == "Лом Лёха | Седой Кабан"
    await gm.say("/fight стороны")
    assert sides(await gm.tap("Игроки против НПС")) == "Лом Седой Лёха | Кабан"
    assert "Стало: Лом\n— против —\nСедой и Кабан" in await gm.say("/history бои")
    await prison.assert_projections_match_the_log()


async def test_a_brawls_keyboard_fits_a_phone(prison):
    await prison.gm.say("/npc Зек x16")
    card = (await prison.gm.say("/fight все Кабан Зек-А")).card
    assert rows(card) == [
        ["Удар: Кабан", "Захват: Кабан"],
        ["Удар: Зек-А", "Захват: Зек-А"],
        ["Удар: Лом", "Удар: Седой"],
        ["Удар: Лёха Щегол"],
        ["Захват", "Сбежать", "Ждать"],
        ["Обезоружить", "До первой раны"],
        ["Вступить", "Мастеру"],
    ]
    npcs = [f"#{id}" for id in range(4, 21)]
    for fighters, most_rows in ((["все", *npcs[:5]], 8), (npcs[:8], 8), (["все", *npcs], 14)):
        await prison.gm.tap("Мастеру")
        await prison.gm.tap("Остановить бой")
        card = (await prison.gm.say(f"/fight {' '.join(fighters)}")).card
        assert len(card.buttons) <= most_rows and len(set(labels(card))) == len(labels(card))


async def test_names_that_half_a_row_would_make_alike_get_a_whole_one(prison):
    for name in ("Александр Петров", "Александр Иванов"):
        await prison.gm.say(f"/npc {name}")
    assert ["Удар: Александр Петров"] in rows((await prison.gm.say("/fight все #5 #6")).card)


async def test_the_keyboard_stays_as_it_is_whatever_happens_within_the_round(prison):
    await prison.gm.say("/npc Громов")
    card = (await prison.gm.say("/fight Лом Седой Кабан")).card
    before = rows(card)
    for line in (
        *("/weapon Кабан кирпич метательное", "/attack Кабан Лом", "/fight Громов Кабан"),
        *("/fight Лом против Седой", "/kill Седой"),
    ):
        await prison.gm.say(line)
        assert rows(card) == before, line
    assert "Удар → Громов" in (await prison.anya.tap("Удар: Громов")).popup


async def test_a_move_that_needs_a_target_opens_a_menu_that_does_not_give_it_away(prison):
    await prison.gm.say("/npc Громов")
    await prison.gm.say("/fight все Кабан Громов")
    menu = await prison.anya.tap("Захват")
    assert "ахват" not in menu.text and {"Удар: Кабан", "Сбежать"} <= set(menu.labels)
    assert "Захват → Громов" in (await prison.anya.tap("Захват: Громов")).popup
    assert "это союзник" in (await prison.borya.tap("Удар: Лом")).popup


async def test_a_gms_tap_never_sets_an_npc_on_its_ally(prison):
    await prison.gm.say("/npc Громов")
    card = (await prison.gm.say("/fight Лом Седой Кабан Громов")).card
    assert "За кого" in await prison.gm.tap("Удар: Кабан") and "✅" not in card.text


async def test_a_rounds_result_comes_last_but_for_the_next_card_and_a_doubled_tap_is_stale(prison):
    await prison.gm.say("/fight Лом Кабан")
    await prison.gm.tap("Ждать")
    await prison.borya.say("/roll")
    await prison.anya.tap("Удар", dice=[70, 70])
    result, card = prison.chat.messages[-2:]
    assert "удар ранит" in result.text and "Раунд 2" in card.text
    assert "уже прошёл" in (await prison.anya.tap("Удар")).popup and "✅" not in card.text
