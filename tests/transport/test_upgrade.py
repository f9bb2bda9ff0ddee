"""A group that becomes a supergroup gets a new id, and its messages new numbers."""

import pytest

from tests.simulation.rig import Rig
from tests.transport.scenes import DYING_SECONDS, reasons, said
from tgbot.sandbox.emulator.faults import Fault

either_order = pytest.mark.parametrize("new_first", [False, True])


@either_order
async def test_the_game_and_a_deadline_follow(rig, new_first):
    await rig.gm.say("/wound Лом 3")
    new = rig.telegram.upgrade(rig.chat, new_first)
    assert "Лом" in await rig.anya.at(new).say("/sheet")
    assert "wound" in [each["command"] for each in rig.telegram.menu(new, rig.gm.user)]

    await rig.restart()
    await rig.pass_time(DYING_SECONDS, hops=30)
    assert len(await rig.events("DeadlinePassed")) == 1
    assert rig.gm.at(new).find("Успели")


@either_order
@pytest.mark.parametrize("restarts", [False, True])
async def test_waiting_replies_follow_and_keep_their_order(rig, new_first, restarts):
    rig.telegram.fail(Fault.FLOOD)
    for n in range(3):
        await rig.anya.say(f"/d100 метка{n}")
    new = rig.telegram.upgrade(rig.chat, new_first)
    rig.anya.at(new).post("/d100 метка3")
    if restarts:
        rig.held = {"sendMessage"}
        await rig.settle()
        await rig.crash()
        rig.held = set()
        await rig.start()
    await rig.pass_time(5, hops=2)
    shown = [message.text for message in said(new, "метка")]
    assert len(shown) == 4
    assert all(f"метка{n}" in text for n, text in enumerate(shown))


async def test_a_refused_send_alone_tells_of_the_upgrade(rig):
    rig.telegram.fail(Fault.FLOOD)
    await rig.anya.say("/d100 метка")
    new = rig.telegram.upgrade(rig.chat)
    rig.telegram.updates.clear()
    await rig.pass_time(5, hops=1)
    assert said(new, "метка")
    assert "Лом" in await rig.anya.at(new).say("/sheet")


@either_order
async def test_a_backlog_on_both_sides_of_it_is_played_in_order(sqlite_url, tmp_path, new_first):
    async with Rig(sqlite_url, tmp_path, kind="group") as rig:
        await rig.crash()
        for line in ("/help", "/newgame тюрячка", "/d100 раз", "/d100 два"):
            rig.gm.post(line)
        new = rig.telegram.upgrade(rig.chat, new_first)
        rig.gm.at(new).post("/d100 три")
        await rig.start()
        assert await reasons(rig) == ["раз", "два", "три"]


async def test_a_menu_that_was_waiting_works_in_the_supergroup(rig):
    rig.telegram.fail(Fault.FLOOD)
    await rig.anya.say("/roll пр")
    new = rig.telegram.upgrade(rig.chat)
    await rig.pass_time(5, hops=2)
    assert "🎲" in await rig.anya.at(new).tap("Приблатн")


async def test_a_tap_in_the_old_group_does_not_edit_the_supergroups_message_of_that_number(rig):
    menu = (await rig.anya.say("/roll пр")).card
    new = rig.telegram.upgrade(rig.chat)
    new.last_message_id = menu.id - 2
    namesake = (await rig.anya.at(new).say("/d100 метка")).card
    assert namesake.id == menu.id

    assert "🎲" in await rig.anya.tap("Приблатн", on=menu)
    assert said(new, "метка") == [namesake]


@either_order
@pytest.mark.parametrize("heard", ["at once", "one by one", "in a backlog"])
async def test_the_bot_does_not_greet_a_game_that_has_only_moved(rig, new_first, heard):
    if heard == "in a backlog":
        await rig.crash()
    new = rig.telegram.upgrade(rig.chat, new_first)
    if heard == "in a backlog":
        await rig.start()
    elif heard == "one by one":
        updates = [entry.update for entry in rig.telegram.updates.pending()]
        rig.telegram.updates.clear()
        assert "my_chat_member" in updates[0]
        for update in updates:
            rig.telegram.push(update)
            await rig.settle()
    await rig.settle()
    assert new.messages == []


async def test_a_namesake_supergroup_that_adds_the_bot_is_still_greeted_once(rig):
    other = rig.telegram.group(rig.chat.title, owner=rig.gm.user)
    rig.telegram.add_bot(other, rig.gm.user)
    await rig.settle()
    assert len(said(other, "Привет")) == 1


async def test_an_edit_in_the_supergroup_leaves_the_old_groups_post_of_that_number(rig):
    await rig.gm.say("/record вкл")
    post = rig.anya.post("Лом молчит.")
    await rig.settle()
    new = rig.telegram.upgrade(rig.chat)
    new.last_message_id = post.id - 1
    namesake = rig.anya.at(new).post("Лом встаёт.")
    await rig.settle()
    rig.telegram.edit(namesake, "Лом садится.")
    history = await rig.gm.at(new).say("/history Лом")
    assert "Лом молчит." in history and "Лом садится." in history
