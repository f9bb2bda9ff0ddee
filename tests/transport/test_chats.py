"""Kinds of chat, topics, senders, and what the bot must leave alone."""

import pytest

from eventstore.people import people_of
from tests.support.table import Table
from tests.transport.scenes import DYING_SECONDS, reasons, rolls, said, seat_lom


@pytest.mark.parametrize("kind", ["group", "supergroup", "forum"])
async def test_every_kind_of_group_plays(table, kind):
    chat = table.telegram.group("Камера", kind, owner=table.gm.user)
    await seat_lom(table, chat)
    answer = await table.anya.at(chat).say("/roll сила 60", dice=[47])
    assert "🎲 47 +20" in answer
    assert answer.card.chat is chat


@pytest.mark.parametrize("closed", [False, True])
async def test_a_card_and_its_alarm_go_to_their_topic_or_the_general_one_if_closed(forum, closed):
    await seat_lom(forum)
    topic = forum.telegram.open_topic(forum.chat, "Двор")
    assert (await forum.gm.at(topic=topic).say("/wound Лом 3")).card.topic == topic
    if closed:
        forum.telegram.close_topic(forum.chat, topic)
    alarms = await forum.wait(seconds=DYING_SECONDS)
    assert "Успели" in alarms.labels
    assert {message.topic for message in alarms.messages} == {None if closed else topic}


async def test_a_reply_to_a_command_in_a_topic_since_closed_goes_to_the_general_one(forum):
    await seat_lom(forum)
    topic = forum.telegram.open_topic(forum.chat, "Двор")
    async with forum.answering() as refusal:
        forum.anya.at(topic=topic).post("/wound Лом")
        forum.telegram.close_topic(forum.chat, topic)
    assert refusal.card.topic is None


async def test_a_reply_thread_outside_a_forum_is_no_scene(table):
    await seat_lom(table)
    await table.anya.say("/d100", reply_to=table.borya.post("ну давай"))
    assert (await table.actions())[-1].scene == 0


async def test_markup_in_a_name_is_shown_as_typed(table):
    name = "Шнырь <b>&_*"
    player = table.player("</a><i>Гоша &amp;")
    assert "</a><i>Гоша &amp;" in await player.say("/d100")
    await table.gm.say("/newgame тюрячка")
    assert name in await player.say(f"/char {name}, работяга")
    assert name in await player.say("/roll сила — <script> d20<10")
    assert name in await table.gm.say("/party")


async def test_a_sheet_too_long_for_one_message_comes_whole_in_several(table):
    await seat_lom(table)
    things = [f"{'💎' * 55}вещь{n:02}" for n in range(50)]
    for start in range(0, 50, 10):
        await table.gm.say("/item Лом " + ", ".join(f"+{t}" for t in things[start : start + 10]))
    sheet = await table.anya.say("/sheet")
    assert len(sheet.messages) > 1
    assert all(thing in sheet for thing in things)


async def test_editing_a_roll_is_no_reroll(table):
    await seat_lom(table)
    await table.gm.say("/record вкл")
    async with table.answering():
        command = table.anya.post("/roll d100")
    async with table.answering() as answer:
        table.telegram.edit(command, "/roll d100 ещё разок")
    assert not answer
    assert len(await rolls(table)) == 1


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("ну и силище у него", {}),
        ("/roll@OtherBot d100", {}),
        ("/weather", {}),
        ("/roll d100", {"forwarded": True}),
    ],
)
async def test_what_is_not_for_the_bot_is_neither_answered_nor_stored(rig, text, how):
    commits = len(rig.journal.commits)
    assert not await rig.anya.say(text, **how)
    assert len(rig.journal.commits) == commits


@pytest.mark.parametrize("cyrillic_delivered", [False, True])
async def test_under_privacy_mode_a_game_is_played_by_commands_replies_and_taps(
    table, cyrillic_delivered
):
    table.telegram.privacy = True
    table.telegram.cyrillic_commands_delivered = cyrillic_delivered
    await table.gm.say("/newgame@SotkaBot тюрячка")
    await table.anya.say("/char Лом, работяга")
    assert bool(await table.anya.say("/бросок сила")) == cyrillic_delivered
    await table.anya.say("/note")
    assert "Заметка" in await table.anya.answer("долг за пайку")
    await table.anya.say("/pad")
    assert "🎲" in await table.anya.tap("Силище")

    table.telegram.other_bot_posted_last = True
    assert "🎲" in await table.anya.say("/roll@sotkabot сила")


@pytest.mark.parametrize("privacy", [False, True])
async def test_recording_says_so_if_the_bot_cannot_hear_posts(table, privacy):
    await seat_lom(table)
    table.telegram.privacy = privacy
    assert ("не слышу" in await table.gm.say("/record вкл")) == privacy
    await table.anya.say("Лом молча курит.")
    assert len(await table.events("PostRecorded")) == (not privacy)


async def test_an_anonymous_admin_is_asked_to_tap_and_the_shared_id_is_never_a_member(table):
    question = await table.gm.say("/newgame тюрячка", anonymous=True)
    assert question.labels[0] == "Это я"
    assert "не для вас" in (await table.anya.tap("Это я")).popup
    await table.gm.tap("Это я")
    assert "Кабан" in await table.gm.say("/npc Кабан, работяга")
    async with table.logs() as (log,):
        members = await people_of(log.db, log.game_id)
    assert [member.user_id for member in members.values()] == [table.gm.user.id]


async def test_a_kicked_bot_blocks_nothing_and_plays_on_when_added_again(rig):
    rig.anya.post("/d100 в пустоту")
    rig.telegram.kick_bot(rig.chat, rig.gm.user)
    await rig.settle()
    rig.telegram.add_bot(rig.chat, rig.gm.user)
    await rig.settle()
    assert "Лом" in await rig.anya.say("/sheet")
    assert await reasons(rig) == ["в пустоту"]


async def test_only_allowed_groups_and_their_players_are_served(sqlite_url, tmp_path):
    table = Table(sqlite_url, tmp_path, kind="group")
    table.settings["allowed_chats"] = str(table.chat.id)
    other = table.telegram.group("Чужие", owner=table.vera.user)
    async with table:
        await seat_lom(table)
        assert not await table.vera.at(other).say("/newgame тюрячка")
        assert "🎲" in await table.anya.private.say("/d100")
        assert "только в группах" in await table.vera.private.say("/d100")
        assert not said(table.vera.private.chat, "🎲")

        new = table.telegram.upgrade(table.chat)
        assert "🎲" in await table.anya.at(new).say("/d100")
        await table.restart()
        assert "🎲" in await table.anya.at(new).say("/d100")
