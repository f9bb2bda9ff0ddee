"""What must not happen by accident: an old button's effect, or a roll beside the GM's."""

import pytest


@pytest.mark.parametrize(
    ("line", "label", "done"),
    [
        ("/wound Лом 3", "Врач", "врач успел"),
        ("/cold Лом =2", "Укрыть", "в укрытии"),
        ("/cell Лом", "Выпустить", "выходит из карцера"),
    ],
)
async def test_a_rescue_button_serves_only_the_plight_that_it_was_posted_for(
    prison, line, label, done
):
    first = await prison.gm.say(line)
    await prison.gm.say(line.replace("Лом", "Седой"))
    assert "только мастер" in (await prison.anya.tap(label, on=first)).popup
    assert done in await prison.gm.tap(label, on=first)
    assert not await prison.gm.tap(label, on=first)

    second = await prison.gm.say(line)
    stale = await prison.gm.tap(label, on=first)
    assert "устарела" in stale.popup and not stale
    await prison.restart()
    assert done in await prison.gm.tap(label, on=second)


@pytest.mark.parametrize(
    ("check", "line"),
    [
        ("сила 60", "/roll"),
        ("сила 60", "/бросок силу легко"),
        ("влияние Кабан 60", "/influence Кабан"),
    ],
)
async def test_a_player_with_an_open_check_is_led_to_it(prison, check, line):
    await prison.gm.say(f"/check Лом {check}")
    asked = await prison.anya.say(line)
    assert "Мастер ждёт бросок №6" in asked and "🎲" not in asked
    rolled = await prison.anya.tap("Бросить №6", dice=[50])
    assert "против 60" in rolled and "завершена" in rolled


async def test_a_player_with_an_open_check_can_still_roll_apart(prison):
    request = await prison.gm.say("/check Лом сила 60")
    assert "🎲 50" in await prison.anya.say("/roll башка", dice=[50])
    assert "🎲 50" in await prison.borya.say("/roll сила", dice=[50])
    await prison.anya.say("/roll сила 40 тяну")
    rolled = await prison.anya.tap("отдельный бросок", dice=[50])
    assert "тяну" in rolled and "против 40" in rolled and request.card.buttons


async def test_a_roll_against_somebody_asks_whether_they_roll_too(prison):
    await prison.anya.say("/roll сила против Кабана")
    assert "Побеждает Лом" in await prison.anya.tap("Кто кого", dice=[50, 50])


async def test_a_player_cannot_roll_for_another(prison):
    assert "не ваш персонаж" in await prison.anya.say("/roll Кабан сила")


@pytest.mark.parametrize("name", ["Башка", "Хитрый", "Лёгкий", "Мороз", "Всеволод", "Зек 228"])
async def test_a_name_may_look_like_a_stat_or_a_keyword(prison, name):
    await prison.gm.say(f"/npc {name}, работяга")
    assert f"{name} · Силище" in await prison.gm.say(f"/roll {name} сила")
    assert f"⏳ {name}" in await prison.gm.say(f"/check {name} сила")
    assert f"{name}: 🎲" in await prison.anya.say(f"/versus {name} сила")
    assert f"Влияние → {name}" in await prison.anya.say(f"/influence {name}")
    assert "Лом · Башковитость" in await prison.anya.say("/roll башка")


async def test_a_declined_challenge_stops_asking_for_an_answer(prison):
    card = (await prison.anya.say("/versus Седой сила")).card
    await prison.borya.tap("Отказаться")
    assert card.text.endswith("Снят") and "Отвечает" not in card.text


async def test_the_history_tells_a_new_sheet_as_values_and_not_as_changes(prison):
    history = await prison.anya.say("/history Седой")
    assert "Приблатнённость: +20\nКаста: авторитеты" in history and "→" not in history
    assert "→" not in await prison.gm.say("/session конец")


async def test_authority_that_adds_nothing_is_left_off_the_card(prison):
    assert "🎲 40 +20 Приблатнённость = 60" in await prison.borya.say("/influence Лом", dice=[40])


async def test_a_weapons_terms_count_in_brackets_and_after_them(prison):
    as_printed = "обрез (огнестрел, урон 3, попадание −10, бросок урона +5, дедов, без приклада)"
    for typed, given in {
        as_printed: as_printed,
        "нож (урон 2)": "нож (урон 2)",
        "тесак (ржавый) урон 2": "тесак (урон 2, ржавый)",
        "шило — из гвоздя (кривого)": "шило (урон 1, из гвоздя (кривого))",
        "штырь (из ограды — гнутый": "штырь (урон 1, из ограды — гнутый)",
    }.items():
        assert f"получает оружие: {given}" in await prison.gm.say(f"/weapon Кабан {typed}")
    assert "другое число" in await prison.gm.say("/weapon Кабан пика урон 2, урон 3")


async def test_one_health_for_several_heals_some_and_wounds_others(prison):
    await prison.gm.say("/wound Лом 2")
    card = await prison.gm.say("/health Лом Седой Щегол =-1")
    assert "Лом · Здоровье: −2 → −1" in card and card.text.count("Здоровье: 0 → −1") == 2


async def test_npcs_counted_in_the_plural_are_named_in_the_singular(prison):
    assert "Вертухай-В · новый НПС" in await prison.gm.say("/npc вертухаи x3, охранник")
