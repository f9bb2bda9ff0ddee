"""Fights through the running bot."""

import pytest

from tests.support.table import labels


async def test_a_three_way_fight_with_a_weapon_and_each_manoeuvre_by_buttons_alone(prison):
    gm, anya, borya = prison.gm, prison.anya, prison.borya
    await gm.say("/weapon")
    await gm.tap("Кабан")
    await gm.tap("Заточка")
    await anya.say("/fight")
    for label in ("Седой", "Кабан", "Начать бой"):
        await anya.tap(label)

    await anya.tap("Обезоружить: Кабан")
    await borya.tap("Захват: Кабан")
    first = await gm.tap("Удар: Лом", dice=[30, 60, 70, 40, 60, 60])
    assert [message.text for message in first.messages] == [
        "⚔️ Раунд 1 · №8\n\n"
        "🤼 Седой → Кабан: захват не удаётся\n"
        "Седой: 🎲 30\n"
        "Кабан: 🎲 60\n\n"
        "✋ Лом → Кабан: оружие выбито\n"
        "Лом: 🎲 70 −10 Пронырливость = 60\n"
        "Кабан: 🎲 40\n"
        "🔪 Кабан теряет оружие: заточка теперь на полу\n\n"
        "💥 Кабан → Лом: удар ранит\n"
        "Попадание: 🎲 60 · Успех\n"
        "Урон: 🎲 60 +10 = 70 · Успех\n\n"
        "🩸 Лом · Здоровье: 0 → −1\n"
        "Травма, −10 к броскам",
        "⚔️ Раунд 2: выберите ход\n"
        "⏳ Лом · здоровье −1\n"
        "⏳ Седой · захват нельзя\n"
        "— против —\n"
        "⏳ Кабан (ход мастера)\n"
        "На полу: заточка",
        "⚔️ Раунд 1 сыгран, итог ниже: №8",
    ]
    assert {anya.user.id, borya.user.id, gm.user.id} == set(first.messages[1].mentions)

    assert "только через раунд" in (await borya.tap("Захват: Кабан")).popup
    await borya.tap("Поднять: заточка")
    await anya.tap("Удар: Кабан")
    second = await gm.tap("Сбежать", dice=[20, 60, 20, 20])
    assert "сбежать не удаётся" in second and "удар вдогонку" in second

    await anya.tap("Сбежать")
    await borya.tap("Удар: Кабан")
    third = await gm.tap("Ждать", dice=[60, 60])
    assert "Лом сбегает" in third and "удар ранит (заточка)" in third

    await borya.tap("Захват")
    last = await gm.tap("Удар", dice=[80, 30])
    assert "Бой окончен: дело кончилось захватом" in last
    assert "захват снят" in await borya.tap("Отпустить")
    await prison.assert_projections_match_the_log()


async def test_the_card_shows_who_has_picked_but_not_what_and_keeps_its_keyboard(prison):
    card = (await prison.gm.say("/fight Лом Седой")).card
    keyboard = labels(card)
    assert {"Удар", "Сбежать", "Захват", "Обезоружить", "Ждать"} <= set(keyboard)
    picked = await prison.anya.tap("Сбежать")
    assert "Сбежать" in picked.popup and picked.messages == [card]
    assert "✅ Лом" in card.text and "бежать" not in card.text and labels(card) == keyboard
    assert "Захват → Седой" in (await prison.anya.tap("Захват")).popup


async def test_an_impossible_or_foreign_pick_gets_only_a_pop_up(prison):
    await prison.gm.say("/fight Лом Седой")
    for player, label, why in (
        (prison.anya, "Обезоружить", "Седой без оружия"),
        (prison.vera, "Удар", "в этом бою не участвует"),
        (prison.anya, "До первой раны", "только мастер"),
        (prison.anya, "Ход за…", "только мастер"),
    ):
        refused = await player.tap(label)
        assert why in refused.popup and not refused


async def test_a_button_of_an_old_round_gets_a_pop_up(prison):
    await prison.anya.say("/fight Кабан")
    old = prison.anya.find("Удар")
    await prison.anya.tap("Удар")
    await prison.gm.tap("Ждать", dice=[20])
    assert "раунд уже прошёл" in (await prison.anya.press(*old)).popup
    await prison.gm.say("/fight стоп")
    assert "уже окончен" in (await prison.anya.press(*old)).popup


async def test_the_gm_picks_for_each_npc_in_turn_and_for_the_absent(prison):
    await prison.gm.say("/npc Вертухай x2")
    await prison.gm.say("/fight Лом Вертухай-А Вертухай-Б")
    assert "Вертухай-А: Удар → Лом" in (await prison.gm.tap("Удар: Лом")).popup
    assert not await prison.gm.tap("Удар: Лом")
    assert "Вертухай-Б: Ждать" in (await prison.gm.tap("Ждать")).popup
    await prison.gm.tap("Ход за…")
    await prison.gm.tap("Вертухай-А")
    await prison.gm.tap("Захват: Лом")
    await prison.gm.tap("Ход за…")
    await prison.gm.tap("Лом")
    assert "Вертухай-А → Лом: захват удаётся" in await prison.gm.tap("Ждать", dice=[70, 20])


async def test_repeating_skipping_and_playing_to_the_first_wound_make_a_fight_quick(prison):
    await prison.anya.say("/fight Кабан")
    await prison.anya.tap("Удар")
    assert "Кабан ждёт" in await prison.gm.tap("Пропустить", dice=[20])
    assert "Удар → Кабан" in (await prison.anya.tap("Повторить")).popup
    assert "Выберите ход: Кабан" in await prison.gm.tap("До первой раны")
    await prison.gm.tap("Ход: Кабан")
    played = await prison.gm.tap("Удар", dice=[20, 20, 70, 70, 20])
    assert "Раунд 3" in played and "Кабан · Здоровье: 0 → −1" in played


async def test_a_bystander_joins_and_the_waiting_list_lets_them_move(prison):
    await prison.anya.say("/fight Кабан")
    assert "Щегол вступает в бой" in await prison.vera.tap("Вступить")
    await prison.gm.say("/waiting")
    await prison.vera.tap("Щегол: Ход")
    assert "Удар → Кабан" in (await prison.vera.tap("Удар: Кабан")).popup


async def test_undoing_a_round_posts_its_card_again_with_every_pick_open(prison):
    await prison.anya.say("/fight Кабан")
    await prison.anya.tap("Удар")
    await prison.gm.tap("Ждать", dice=[70, 70])
    undone = await prison.gm.say("/undo 7")
    assert "Раунд 1: выберите ход" in undone and "⏳ Лом\n⏳ Кабан" in undone
    await prison.anya.tap("Ждать")
    assert "никто не нападает" in await prison.gm.tap("Ждать")


async def test_a_secret_weapon_appears_with_its_first_blow(prison):
    await prison.gm.private.say("/secret weapon Лом шило урон 2")
    assert "Спрятано: шило" in await prison.anya.private.say("/sheet")
    await prison.anya.say("/sheet")
    await prison.anya.say("/fight Кабан")
    await prison.anya.tap("Удар")
    assert "шило" not in prison.transcript()
    blow = await prison.gm.tap("Ждать", dice=[70, 70])
    assert "достаёт спрятанное: шило" in blow and "Здоровье: 0 → −2" in blow


async def test_two_fights_keep_to_their_topics(forum):
    await forum.gm.say("/newgame тюрячка по переписке")
    await forum.gm.say("/npc Зек x4")
    topics = [forum.telegram.open_topic(forum.chat, name) for name in ("Двор", "Барак")]
    yard, barrack = (forum.gm.at(topic=topic) for topic in topics)
    in_yard = await yard.say("/fight Зек-А Зек-Б")
    await barrack.say("/fight Зек-В Зек-Г")
    await yard.tap("До первой раны", on=in_yard)
    await yard.tap("Удар", on=in_yard)
    played = await yard.tap("Ждать", on=in_yard, dice=[70, 70])
    assert {message.topic for message in played.messages} == {topics[0]}
    assert "Зек-В" in await barrack.say("/fight")


async def test_twenty_armed_fighters_fit_a_card_and_lose_no_die(prison):
    await prison.gm.say("/npc Вертухай с длинным именем x21")
    everyone = [f"#{id}" for id in range(5, 26)]
    assert "Не больше 20 бойцов" in await prison.gm.say(f"/fight {' '.join(everyone)}")
    for who in everyone[:20]:
        await prison.gm.say(f"/weapon {who} дубинка")
    card = (await prison.gm.say(f"/fight {' '.join(everyone[:20])}")).card
    assert len(labels(card)) <= 100
    await prison.gm.tap("Ждать")
    for _ in range(18):
        await prison.gm.say("/fight удар #5")
    played = await prison.gm.say("/fight удар #5", dice=[60] * 38)
    assert played.text.count("🎲") == 38


async def test_a_duel_with_an_npc_has_four_rows_until_the_player_needs_the_gm_to_flee(prison):
    await prison.anya.say("/fight Кабан")
    await prison.anya.tap("Удар")
    card = (await prison.gm.tap("Ждать", dice=[20])).messages[1]
    assert [[button.label for button in row] for row in card.buttons] == [
        ["Удар", "Захват", "Сбежать"],
        ["Обезоружить", "Ждать"],
        ["Повторить", "Вступить", "Пропустить"],
        ["До первой раны", "Остановить бой"],
    ]
    await prison.gm.say("/wound Лом 2")
    await prison.anya.tap("Удар")
    assert "Ход за…" in (await prison.gm.tap("Ждать", dice=[20])).labels


async def test_a_critical_is_explained_only_when_it_beats_a_higher_total(prison):
    assert "важнее суммы" not in await prison.anya.say("/versus Кабан прон", dice=[95, 20])
    assert "важнее суммы" in await prison.anya.say("/versus Кабан прон", dice=[90, 85])


@pytest.mark.parametrize("line", ["/kill Седой", "/wound Седой 3", "/cold Седой карачун"])
async def test_the_round_is_played_once_the_last_to_pick_is_out(prison, line):
    card = (await prison.gm.say("/fight Лом Седой Кабан")).card
    await prison.anya.tap("Удар: Кабан")
    await prison.gm.tap("Ждать")
    played = await prison.gm.say(line, dice=[70, 70])
    assert all(text in played for text in ("Раунд 1 · №8", "удар ранит", "Раунд 2: выберите ход"))
    assert card.text == "⚔️ Раунд 1 сыгран, итог ниже: №8"
    await prison.gm.say("/undo 8")
    assert "⏳ Лом\n⏳ Кабан" in await prison.gm.say("/fight")
    await prison.assert_projections_match_the_log()


async def test_the_round_is_played_when_the_last_to_pick_freezes(prison):
    await prison.gm.say("/cold Седой 2")
    await prison.gm.say("/fight Лом Седой Кабан")
    await prison.anya.tap("Ждать")
    await prison.gm.tap("Ждать")
    assert "никто не нападает" in await prison.wait(minutes=60)


@pytest.mark.parametrize("line", ["/fight стоп", "/kill Кабан", "/undo 6"])
async def test_a_round_closed_from_outside_stops_asking_for_moves(prison, line):
    card = (await prison.anya.say("/fight Кабан")).card
    await prison.gm.say(line)
    assert card.text == "⚔️ Раунд 1 закрыт · №6\nЛом и Кабан" and not card.buttons


async def test_an_old_let_go_button_does_not_end_a_later_hold(prison):
    buttons = []
    for _ in range(2):
        await prison.anya.say("/fight Кабан")
        await prison.anya.tap("Захват")
        await prison.gm.tap("Ждать", dice=[70, 20])
        buttons.append(prison.anya.find("Отпустить"))
        for old in buttons[:-1]:
            assert "устарела" in (await prison.anya.press(*old)).popup
        assert "не ваш" in (await prison.borya.press(*buttons[-1])).popup
        assert "захват снят" in await prison.anya.press(*buttons[-1])
