import pytest

from tests.support.table import labels

SPELLINGS = [
    ("/ставка мал", "Малая ставка"),
    ("/Ставка МАЛУЮ.", "Малая ставка"),
    ("/stake vfkfz", "Малая ставка"),
    ("/ставка 60+", "Большая ставка"),
    ("/ставка на 60", "Большая ставка"),
    ("/ставка болшая", "Большая ставка"),
    ("/roll большая ставка", "Большая ставка"),
    ("/ставка по-крупному, срезаю кошель", "Большая ставка · срезаю кошель"),
    ("/ставка срезаю кошель, большая", "Большая ставка · срезаю кошель"),
    ("/ставка большая 2 двери", "Большая ставка · 2 двери"),
    ("/ставка малая — большая дверь", "Малая ставка · большая дверь"),
    ("/ставка малая иду в комнату 12", "Малая ставка · иду в комнату 12"),
    ("/ставка малая целюсь в сектор б4", "Малая ставка · целюсь в сектор б4"),
    ("/ставка малая перья точу", "Малая ставка · перья точу"),
    ("/ставка ва-банк", "Олл-ин"),
    ("/ставка оллин", "Олл-ин"),
    ("/ставка all-in", "Олл-ин"),
    ("/бросок Берта олл ин", "Олл-ин"),
]


async def test_a_stake_is_understood_however_it_is_typed(game):
    for typed, head in SPELLINGS:
        assert f"Берта · {head} · №" in await game.borya.say(typed, dice=[90])


DOUBTS = [
    ("/stake", "Какая ставка?"),
    ("/stake рублю большое дерево", "Какая ставка?"),
    ("/stake малая большая", "Какая ставка?"),
    ("/stake малая 80+", "Какая ставка?"),
    ("/stake 50", "Ставки на 50 нет"),
    ("/stake малая +Зоркий", "нет перка или малуса «Зоркий»"),
    ("/stake малая лезу +карманник", "«карманник» — навык"),
    ("/stake малая боится темноты", "вводит в игру мастер"),
    ("/stake малая перк Зоркий", "нет перка или малуса «Зоркий»"),
    ("/принять", "Принимать нечего"),
    ("/stake Берта малая", "не ваш персонаж"),
    ("/reroll карманник", "Перебрасывать нечего"),
]


async def test_a_doubtful_or_wrong_stake_casts_no_die(game):
    for typed, answer in DOUBTS:
        assert answer in await game.anya.say(typed)
    assert not await game.events("RollMade")


async def test_a_named_perk_is_added_at_once(game):
    for terms in (
        "малая +Меткий стреляю",
        "+меткий малая стреляю",
        "малая стреляю +меткий",
        "мал меткий",
    ):
        answer = await game.anya.say(f"/stake {terms}", dice=[30])
        assert "🎲 30 +10 Меткий = 40 против 40\n✅ Успех · малый выигрыш" in answer, terms


async def test_a_character_with_a_perk_gets_toggles_before_the_roll(game):
    assert "Бросить · 41%" in (await game.anya.say("/stake большая")).labels
    assert "не для вас" in (await game.borya.tap("Бросить")).popup
    assert "Бросить · 51%" in (await game.anya.tap("Меткий")).labels
    assert "Успех" in (await game.anya.tap("Бросить", dice=[50])).popup


async def test_the_dice_line_up_on_one_card_that_outlives_days_and_a_restart(game):
    card = (await game.borya.say("/stake большая", dice=[11])).card
    assert labels(card) == [
        "Класс · 41%",
        "Бой в строю ×2 · 65%",
        "Бег · 41%",
        "Принять",
        "Закрыть",
    ]
    assert "Ещё 3 переброса, шанс 79%" in card.text
    game.clock.advance(5 * 24 * 3600)
    await game.restart()
    assert "не ваш" in (await game.anya.tap("Класс")).popup
    assert (await game.borya.tap("Класс", dice=[12])).messages == [card]
    await game.borya.tap("Бой в строю", dice=[13])
    assert "🎲 14" in await game.borya.say("/переброс боем в строю", dice=[14])
    assert card.text.count("🎲") == 4
    assert "❌ Провал · большой проигрыш" in card.text
    assert "Перебрасывать нечего" in await game.borya.say("/reroll класс")


async def test_a_reroll_by_kind_asks_which_when_the_sheet_has_several(game):
    await game.anya.say("/stake большая +Меткий", dice=[11])
    assert "Взлом · 51%" in (await game.anya.say("/reroll навыком")).labels
    assert "↻ Плавание: 🎲 12" in await game.anya.say("/reroll умение", dice=[12])


async def test_a_double_tap_rerolls_once(game):
    await game.borya.say("/stake большая", dice=[11])
    card, button = game.borya.find("Бой в строю")
    await game.borya.press(card, button, dice=[12])
    assert "устарела" in (await game.borya.press(card, button)).popup
    assert len(await game.events("RollMade")) == 2


async def test_an_old_chapters_button_spends_nothing(game):
    await game.borya.say("/stake большая", dice=[11])
    card, button = game.borya.find("Класс")
    await game.gm.say("/chapter Переправа")
    assert labels(card) == []
    assert "уже закрыт" in (await game.borya.press(card, button)).popup
    assert "Пул: 1/1" in await game.borya.say("/sheet")


async def test_a_reroll_that_the_rules_forbid_is_refused_with_the_cause(game):
    await game.borya.say("/stake большая", dice=[11])
    await game.borya.say("/reroll солдат", dice=[12])
    for source, refusal in (
        ("класс", "один переброс за конфликт"),
        ("бег", "Умение не сочетается"),
        ("яды", "«яды»"),
        ("бнгом", "опечатку"),
    ):
        assert refusal in await game.borya.say(f"/reroll {source}")


async def test_the_gm_vetoes_a_winning_reroll_and_its_player_is_told(game):
    card = (await game.borya.say("/stake большая", dice=[11])).card
    await game.borya.tap("Класс", dice=[99])
    assert "только мастер" in (await game.borya.tap("Вето")).popup
    news = (await game.gm.tap("Вето")).messages[-1]
    assert "Переброс возвращён в пул" in news.text
    assert game.borya.user.id in news.mentions
    assert "Успех" not in card.text
    assert "Пул: 1/1" in card.text
    assert not any("Класс" in label for label in labels(card))

    await game.gm.say("/undo 6")
    assert "Успех" in card.text


async def test_of_several_rerolls_the_gm_is_asked_which_to_veto(game):
    card = (await game.borya.say("/stake большая", dice=[11])).card
    await game.borya.tap("Бой в строю", dice=[12])
    await game.borya.tap("Класс", dice=[13])
    await game.gm.tap("Вето")
    await game.gm.tap("1-й")
    assert labels(card) == ["Класс · 41%", "Бег · 41%", "Принять", "Закрыть"]


async def test_a_forgotten_perk_or_malus_is_added_by_a_button_or_by_name(game):
    await game.anya.say("/stake большая")
    card = (await game.anya.tap("Бросить", dice=[55])).card
    await game.gm.tap("Поправка")
    await game.gm.tap("Меткий")
    assert "🎲 55 +10 Меткий = 65 против 60\n✅ Успех" in card.text
    assert "уже учтено" in await game.gm.say("/adjust 4 +10 Меткий")
    await game.gm.say("/adjust 4 боится темноты")
    assert "Принять" in labels(card)


@pytest.mark.parametrize(
    "terms",
    [
        "олл-ин боится темноты лезет",
        "олл-ин малус темноты лезет",
        "олл-ин лезет, боится темноты",
        "80+ лезет -боится темноты",
    ],
)
async def test_a_check_invokes_a_malus_by_name_and_locks_it(game, terms):
    assert "−10 боится темноты · лезет · №4" in await game.gm.say(f"/check Рику {terms}")
    await game.gm.say("/trait Рик боится темноты -30")
    assert "🎲 89 −10 боится темноты = 79" in await game.anya.tap("Бросить · 11%", dice=[89])


async def test_the_gm_is_told_how_a_requested_stake_ended(game):
    await game.gm.say("/check Берта олл-ин держит мост")
    await game.borya.tap("Бросить", dice=[5])
    assert "перебросить или принять" in await game.gm.say("/waiting")
    await game.borya.tap("Принять")
    news = game.chat.messages[-1]
    assert "непоправимое" in news.text
    assert game.gm.user.id in news.mentions


async def test_a_secret_conflict_leaves_no_trace_in_the_group(game):
    await game.gm.private.say("/start")
    said = len(game.chat.messages)
    await game.borya.private.say("/secret stake большая крадусь", dice=[5])
    assert "Пул: 0/1" in await game.borya.private.tap("Класс", dice=[6])
    assert len(game.chat.messages) == said
    assert "Пул: 1/1" in await game.borya.say("/sheet")
    assert "Берта" not in await game.gm.say("/waiting")
    await game.gm.private.tap("Раскрыть всем")
    assert game.chat.messages[-1].text.count("🎲") == 2


async def test_a_hidden_npc_shows_only_dice_and_verdicts(game):
    gm = game.gm
    await gm.private.say("/npc Призрак\nкласс: морок 3\nнавыки: жуть 2\nперки: Зыбкий +17\nжс 77")
    await gm.private.say("/stake Призрак олл-ин +Зыбкий", dice=[10])
    await gm.tap("Навык", dice=[11])
    await gm.tap("Класс", dice=[12])
    for line in ("/жс Призрак -100", "/жс Призрак -1", "/sheet Призрак", "/party", "/history"):
        await gm.say(line)
    for secret in ("морок", "жуть", "зыбкий", "+17", "/77", "на нуле", "ничего не изменилось"):
        assert secret not in game.transcript().lower()
    assert "На нуле" in game.transcript(gm.private.chat)
