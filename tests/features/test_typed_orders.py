"""What the shared grammar does, through the bot. The kinds of input are in tests/corpus."""

from eventstore import games
from eventstore.database import Database


async def test_several_orders_are_one_action_through_a_question_and_an_undo(table):
    await table.gm.say("/newgame ставки")
    await table.anya.say("/char Рик")
    await table.borya.say("/char Берта")
    assert "что значит 3" in await table.gm.say("/жс Рику -2 стрела, пс -1, Берта 3")
    card = await table.gm.tap("Отнять 3")
    assert len(card.messages) == 1
    changes = [
        (e.character, e.gauge.value, e.after.current) for e in await table.events("TrackChanged")
    ]
    assert changes == [(1, "vitality", 8), (1, "sanity", 9), (2, "vitality", 7)]
    await table.gm.say("/undo", reply_to=card.card)
    for name in ("Рик", "Берта"):
        assert (await table.gm.say(f"/sheet {name}")).text.count("10/10") == 2


async def test_the_word_secretly_hides_a_roll_and_refuses_what_cannot_be_hidden(yard):
    assert "🎲" not in await yard.anya.say("/r сила тайно", dice=[47])
    assert (await yard.actions())[-1].secret
    assert "втайне не делается" in await yard.gm.say("/рана Лом 1, Кабан 2 тайно")
    assert await yard.events("HealthLost") == []


async def test_two_peoples_secrets_never_share_an_action(yard):
    await yard.gm.private.say("/secret item Лом +нож, Кабан +шило")
    assert await yard.events("ThingGained") == []
    await yard.gm.private.say("/secret item Лом +нож, Лом +шило")
    assert [each.secret for each in await yard.events("ThingGained")] == [True, True]


async def test_a_near_command_is_offered_with_its_arguments_and_role_play_stays_prose(yard):
    await yard.gm.say("/record вкл")
    assert "/рана?" in await yard.gm.say("/ранв Лом 2 нож")
    assert "0 → −2 · нож" in await yard.gm.tap("/рана Лом 2 нож")
    assert "🎲 47" in await yard.anya.say("/кинуть сила", dice=[47])
    assert not await yard.anya.say("/обнял Кабана")
    assert len(await yard.events("PostRecorded")) == 1


async def test_a_player_can_type_their_way_out_of_an_offence(yard):
    await yard.gm.say("/косяк Лом режим")
    assert "🎲 95" in await yard.anya.say("/выкрутиться", dice=[95])


async def test_a_thing_keeps_its_note(yard):
    await yard.anya.say("/item +Заточка — из ложки, спрятана в матрасе")
    gained = await yard.events("ThingGained")
    assert [(e.name, e.note) for e in gained] == [("Заточка", "из ложки, спрятана в матрасе")]
    assert "Заточка (из ложки, спрятана в матрасе)" in await yard.anya.say("/sheet")
    await yard.anya.say("/item -заточку")
    assert "Заточка" not in await yard.anya.say("/sheet")


async def test_a_game_takes_its_pace_from_any_word_for_it_and_can_be_renamed(table):
    await table.gm.say("/newgame тюрячка форумка Переправа")
    overview = await table.anya.say("/settings")
    assert "Название: Переправа\nТемп: по переписке" in overview
    assert "только мастер" in await table.anya.say("/settings название Моя")
    assert "Переправа → Брод №2" in await table.gm.say("/settings название «Брод №2»")
    async with Database(table.settings["database_url"]) as db:
        assert [each.title for each in await games.every_game(db)] == ["Брод №2"]
    await table.assert_projections_match_the_log()
    assert "«Критические исходы» есть: по кубику, по сумме" in await table.gm.say(
        "/settings крит 5"
    )


async def test_a_second_command_in_the_line_is_a_tap_away_and_as_secret_as_the_first(yard):
    await yard.anya.say("/r сила 2к6 урон")
    both = await yard.anya.tap("Выполнить обе", dice=[47, 3, 4])
    assert "🎲 47" in both
    assert "урон" in both
    await yard.anya.say("/r тайно сила, 2к6 урон")
    assert "🎲" not in await yard.anya.tap("Выполнить обе", dice=[47, 3, 4])
    assert [action.secret for action in (await yard.actions())[-4:]] == [False, False, True, True]
    await yard.gm.say("/проверка Лом сила 60 и Седой прон")
    await yard.gm.tap("Выполнить обе")
    asked = [
        (e.request.characters, e.request.roll.threshold) for e in await yard.events("RollRequested")
    ]
    assert asked == [((1,), 60), ((2,), 50)]
