"""Rolls inside posts, and several commands in a message."""

import pytest

from tests.simulation.rig import Blow, Rig
from tests.support.scenes import prison_scene


async def test_a_posts_rolls_come_on_one_card_in_order(yard):
    answer = await yard.anya.say("Бьёт [[сила 60]] и ныряет. /r прон\nИ ещё [[к6]].", [47, 80, 3])
    (card,) = answer.messages
    places = [card.text.index(part) for part in ("№5", "🎲 47", "№6", "🎲 80", "№7", "🎲 3")]
    assert places == sorted(places)


async def test_an_eleventh_roll_refuses_them_all(yard):
    assert "не больше 10" in await yard.anya.say("[[к6]] " * 11)
    assert not await yard.events("RollMade")


async def test_a_doubtful_roll_is_asked_about_and_the_others_are_made(yard):
    answer = await yard.anya.say("Раз [[сила]], два [[пр]], три [[к0]].", dice=[50])
    assert "🎲 50" in answer and "Уточните" in answer and "«/roll к0»" in answer


async def test_a_quote_or_code_rolls_nothing(yard):
    for kind in ("blockquote", "code", "pre"):
        quoted = [{"type": kind, "offset": 3, "length": 8}]
        assert not await yard.anya.say("🎲\n[[сила]]", entities=quoted), kind
        assert "🎲 9" in await yard.anya.say("🎲\n[[сила]] [[к20]]", dice=[9], entities=quoted)


async def test_each_command_of_a_message_sees_what_the_one_before_did(yard):
    answer = await yard.gm.say(
        "/wound Лом\n/heal Никто 9\n/wound Седой 2\n/undo 5\n/sheet Седой №6"
    )
    assert "Никто" in answer
    assert "Здоровье: −2" in answer.messages[-1].text
    assert "Здоровье: 0" in await yard.gm.say("/sheet Лом")
    await yard.assert_projections_match_the_log()


async def test_a_game_can_be_started_and_played_by_one_message(table):
    assert "Кабан" in await table.gm.say("/newgame тюрячка\n/npc Кабан")


async def test_a_crash_between_the_commands_of_a_message_repeats_and_loses_none(
    sqlite_url, tmp_path
):
    async with Rig(sqlite_url, tmp_path) as rig:
        await prison_scene(rig)
        for steps in range(1, 9):
            rig.strike(Blow.CRASH_AFTER, steps)
            rig.gm.post("/authority Лом +1\n/authority Седой +1\n/authority Кабан +1")
            await rig.settle()
            rig.blow = None
            if not rig.alive:
                await rig.start()
            assert len(await rig.events("AuthorityChanged")) == 3 * steps


async def edited(table, message, text):
    async with table.answering() as answer:
        table.telegram.edit(message, text)
    return answer


async def test_an_edit_that_adds_a_roll_offers_it_once(yard):
    post = yard.anya.post("Лом ломает дверь.")
    offer = await edited(yard, post, "Лом ломает дверь [[сила]] и бежит [[прон]].")
    assert "🎲" not in offer and not await edited(yard, post, "Лом ломает дверь [[прон]].")
    assert "не для вас" in (await yard.borya.tap("Бросить", on=offer)).popup
    assert "🎲 20" in await yard.anya.tap("Бросить", dice=[10, 20])
    assert len(await yard.events("RollMade")) == 2


@pytest.mark.parametrize("first", ["/roll к100", "Ломает [[сила]]."])
async def test_an_edit_gives_no_second_roll(yard, first):
    post = yard.anya.post(first)
    await yard.restart()
    assert not await edited(yard, post, "Ломает снова [[сила]].")


async def test_the_answer_to_a_prompt_is_text(yard):
    await yard.anya.say("/note")
    assert "🎲" not in await yard.anya.answer("Урон ножа [[2к6]]. /r сила")
    assert "Урон ножа [[2к6]]. /r сила" in await yard.anya.say("/history")


async def test_stakes_in_a_post_share_a_card_until_one_can_be_rerolled(table):
    await table.gm.say("/newgame ставки")
    await table.anya.say("/char Рик, плут 2")
    answer = await table.anya.say("Раз [[малая]], два [[большая]], три [[малая]].", [90, 5, 6])
    closed, open_ = answer.messages
    assert "🎲 90" in closed.text and "🎲 5" in closed.text and not closed.buttons
    assert "🎲 70" in await table.anya.tap("Класс", on=open_, dice=[70])


@pytest.mark.parametrize("format", ["html", "bbcode"])
async def test_the_chronicle_shows_a_recorded_posts_results_in_their_places(yard, format):
    await yard.gm.say("/record вкл")
    await yard.anya.say("Лом бьёт [[сила 60]] и ныряет. /r прон\nДальше тишина.", dice=[47, 12])
    assert "Лом бьёт [[сила 60]] и ныряет. /r прон" in await yard.anya.say("/history")
    story = (await yard.anya.say(f"/export {format}")).card.document.content.decode()
    parts = ("Лом бьёт", "🎲 47", "Успех", "и ныряет", "🎲 12", "Провал", "Дальше тишина")
    place = 0
    for part in parts:
        place = story.index(part, place)
    assert place - story.index("Лом бьёт") < 400
