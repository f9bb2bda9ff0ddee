"""Sheets, rolls, standing and the body, through the running bot."""

import random

import pytest

from tgbot.prison.presenter import PRISON_PRESENTER


async def test_a_roll_shows_every_term_and_marks_what_the_player_chose(prison):
    await prison.gm.say("/wound Лом")
    assert (await prison.anya.say("/roll сила 60 ломаю дверь", dice=[47])).text == (
        "Лом · ломаю дверь · №7\n🎲 47 +20 Силище −10 рана = 57 против 60 (выбор игрока)\n❌ Провал"
    )
    assert "решает мастер" in await prison.anya.say("/roll сила", dice=[95])


async def test_a_bare_roll_offers_each_stat_with_its_odds_at_the_chosen_difficulty(prison):
    assert "Силище +20 · 71%" in (await prison.anya.say("/roll")).labels
    await prison.anya.tap("Сложно: 60")
    rolled = await prison.anya.tap("Силище +20 · 61%", dice=[40])
    assert "= 60 против 60" in rolled and "Успех" in rolled.popup


async def test_the_pad_rolls_for_whoever_taps_and_a_double_tap_once(prison):
    pad = await prison.gm.say("/pad")
    assert "Седой" in await prison.borya.tap("Приблатнённость", on=pad, dice=[50])
    assert not await prison.borya.tap("Приблатнённость", on=pad)
    assert "Лом" in await prison.anya.tap("Приблатнённость", on=pad, dice=[50])


async def test_a_character_needs_only_a_typed_name(table):
    await table.gm.say("/newgame тюрячка")
    await table.anya.say("/char")
    await table.anya.answer("Маша")
    for label in ("Каста", "Активисты", "Хитрожопость", "+20", "Силище", "Другое число"):
        await table.anya.tap(label)
    assert "Силище: 0 → −7" in await table.anya.answer("-7")
    assert "не ваш персонаж" in (await table.borya.tap("Силище")).popup
    assert (await table.anya.say("/sheet")).text.split("\n")[1:] == [
        *("Силище: −7", "Пронырливость: 0", "Крепкотелость: 0", "Хитрожопость: +20"),
        *("Приблатнённость: 0", "Башковитость: 0", "Каста: активисты", "Авторитет: 0"),
        *("Здоровье: 0", "Морозко: 0", "Западло: 0", "Нарушение режима: 0"),
    ]


async def test_a_sheet_warns_of_a_huge_stat_and_names_what_it_did_not_understand(table):
    await table.gm.say("/newgame тюрячка")
    made = await table.anya.say("/char Маша\nсила 70\nрост 180")
    assert "прибавляется к кубику" in made and "«рост 180»" in made


async def test_a_player_claims_a_prepared_character(prison):
    await prison.gm.say("/char Шнырь, хитр 15")
    gosha = prison.player("Гоша")
    await gosha.say("/char")
    await gosha.tap("Шнырь")
    assert "+15 Хитрожопость" in await gosha.say("/roll хитр", dice=[50])


async def test_more_npcs_of_a_name_take_the_next_letters(prison):
    await prison.gm.say("/npc Вертухай x2, охранник")
    made = await prison.gm.say("/npc Вертухай x2")
    assert "Вертухай-В" in made and "Вертухай-Г" in made


async def test_a_hidden_npc_shows_the_group_no_number(prison):
    await prison.gm.private.say("/npc Петренко, охранник, сил 37")
    await prison.gm.private.say("/weapon Петренко дубинка попадание +13")
    await prison.gm.say("/wound Петренко 2")
    await prison.gm.say("/roll Петренко сила", dice=[50])
    await prison.gm.say("/attack Петренко Лом", dice=[20])
    menus = [await prison.gm.say("/roll Петренко"), await prison.anya.say("/versus Петренко")]
    assert not [label for menu in menus for label in menu.labels if "%" in label]
    await prison.gm.say("/sheet Петренко")
    await prison.gm.say("/party")
    assert not [number for number in ("37", "+13", "−2", "67") if number in prison.transcript()]
    assert "Силище: +37" in await prison.gm.private.say("/sheet Петренко")


async def test_influence_picks_the_stat_and_says_why_authority_does_not_count(prison):
    await prison.gm.say("/authority Седой +2 разрулил")
    assert "+20 Приблатнённость +10 авторитет" in await prison.borya.say("/influence Щегол")
    await prison.gm.say("/caste Щегол сотрудничает")
    assert "кто открыто сотрудничает" in await prison.borya.say("/influence Щегол")
    assert "Охранники · 51%" in (await prison.borya.say("/influence")).labels
    assert "не действует на охранников" in await prison.borya.tap("Охранники")


async def test_another_players_character_answers_a_challenge_by_button(prison):
    challenge = await prison.anya.say("/versus Седой сила")
    assert prison.borya.user.id in challenge.card.mentions
    assert "не ваш" in (await prison.vera.tap("Бросить")).popup
    result = await prison.borya.tap("Бросить · 35%", dice=[50, 50])
    assert "Побеждает Лом" in result and not challenge.card.buttons


async def test_a_tie_is_shown_with_every_attempt(prison):
    result = await prison.anya.say("/versus Кабан башка", dice=[50, 50, 20, 60])
    assert result.text.count("🎲") == 4 and "Ничья" in result and "Побеждает Кабан" in result


async def test_a_check_is_put_together_by_taps(prison):
    await prison.gm.say("/check")
    for label in ("Седой", "Сложно: 60", "Влияние", "Работяги"):
        request = await prison.gm.tap(label)
    assert "Влияние → работяги против 60" in request
    assert "Успех" in await prison.borya.tap("Бросить · 61%", dice=[40])


async def test_the_gm_can_fail_the_badly_wounded_against_the_cold_without_a_roll(prison):
    assert "Провал без броска" not in (await prison.gm.say("/check Седой холод")).labels
    await prison.gm.say("/wound Лом 2")
    await prison.gm.say("/check Лом холод")
    assert "только мастер" in (await prison.anya.tap("Провал без броска")).popup
    failed = await prison.gm.tap("Провал без броска")
    assert "Провал" in failed and "🎲" not in failed
    await prison.gm.tap("Морозко")
    assert "КАРАЧУН — через 1 ч" in await prison.gm.tap("ЗаДуБоВиЧ")
    await prison.gm.tap("Укрыть")
    assert "Состояние: в укрытии" in await prison.anya.say("/sheet")


async def test_an_evening_leads_to_a_zashkvar_a_cell_and_a_death_by_deadline(prison):
    await prison.gm.say("/zapadlo Седой +2 крысятничал")
    await prison.gm.say("/offence Седой западло")
    assert "Каста: авторитеты → парии" in await prison.borya.tap("Выкрутиться · 51%", dice=[49])
    assert "карцер" in await prison.gm.say("/regime Щегол +3")
    assert "выходит из карцера" in await prison.gm.tap("Выпустить")
    await prison.gm.say("/wound Лом 3")
    assert "действовать не может" in await prison.anya.say("/roll сила")
    assert "смерть от ран" in await prison.wait(minutes=30)
    names = ("ZashkvarApplied", "HealthLost", "CharacterDied")
    assert [len(await prison.events(name)) for name in names] == [1, 1, 1]
    await prison.gm.tap("Успели")
    assert "стабильно тяжёлое" in await prison.gm.say("/sheet Лом")
    await prison.assert_projections_match_the_log()


async def test_lowering_a_track_asks_for_the_reason(prison):
    await prison.gm.say("/regime Лом +2")
    await prison.gm.say("/regime Лом -1")
    assert "2 → 1 · 1 мая, амнистия" in await prison.gm.answer("1 мая, амнистия")


async def test_the_gm_chooses_what_follows_for_a_guard(prison):
    await prison.gm.say("/caste Кабан охранник")
    assert "последствия выбирает мастер" in await prison.gm.say("/regime Кабан +3")
    assert "отправляется в карцер" in await prison.gm.tap("В карцер")


async def test_a_dispute_over_authority_takes_three_taps(prison):
    await prison.gm.say("/authority")
    await prison.gm.tap("Седой")
    await prison.gm.tap("Спор")
    assert "Авторитет: 0 → −1" in await prison.gm.tap("Понизить или нет · 51%", dice=[49])


async def test_every_control_of_a_sheet_does_something(prison):
    sheet = await prison.gm.say("/sheet Лом")
    await prison.gm.say("/cold Лом 2")
    menu = await prison.gm.tap("Мастеру", on=sheet)
    labels = menu.labels
    for label in labels[: labels.index("Вещи")]:
        menu = await prison.gm.tap("Мастеру", on=sheet)
        if label in menu.labels:
            assert await prison.gm.tap(label, on=menu), label


async def test_a_bare_command_opens_buttons_or_asks_for_a_name(prison):
    await prison.gm.say("/cell Лом")
    for verb in (each.name for each in PRISON_PRESENTER.verbs if each.summary):
        answer = await prison.gm.say(f"/{verb}")
        assert answer.labels or answer.card.force_reply, verb


async def test_a_rule_page_tells_the_book_from_our_reading_and_the_house_rule(prison):
    page = await prison.anya.say("/rules сбежать")
    assert "Наша трактовка" in page and "«Удар вдогонку»: вдобавок к ходу" in page


def test_every_house_rule_has_a_name_and_a_page():
    on_pages = {rule for page in PRISON_PRESENTER.rule_pages for rule in page.house_rules}
    assert on_pages == set(PRISON_PRESENTER.house_rules) == set(PRISON_PRESENTER.system.house_rules)


@pytest.mark.parametrize("seed", range(2))
async def test_random_taps_break_nothing_and_leave_the_log_in_step(prison, seed):
    chance = random.Random(seed)
    commands = [verb.name for verb in PRISON_PRESENTER.verbs if verb.summary]
    commands += ["fight Лом Кабан Щегол", "undo", "time +40м", "sheet Лом", "waiting", "revive"]
    await prison.gm.private.say("/npc Петренко, охранник")
    for _ in range(80):
        prison.clock.advance(4)
        player = chance.choice((prison.gm, prison.gm, prison.gm, prison.anya, prison.vera))
        recent = [message for message in prison.chat.messages[-3:] if message.buttons]
        if recent and chance.random() < 0.8:
            message = chance.choice(recent)
            await player.press(message, chance.choice(chance.choice(message.buttons)))
        else:
            await prison.gm.say(f"/{chance.choice(commands)}")
    await prison.assert_projections_match_the_log()
