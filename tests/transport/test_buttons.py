"""A tap counts once, for the person whom it is for, on the game that it came from."""

from tests.simulation.rig import Blow
from tests.transport.scenes import rolls, said
from tgbot.sandbox.emulator.model import Button


async def tap_twice_and_redeliver(rig, player, label):
    message, button = player.find(label)
    presses = [rig.telegram.press(message, player.user, button) for _ in range(2)]
    await rig.settle()
    rig.telegram.redeliver()
    await rig.settle()
    assert all(press.answered and press.text for press in presses)


async def test_a_double_tap_on_the_pad_rolls_once_and_a_later_tap_again(rig):
    await rig.anya.say("/pad")
    await tap_twice_and_redeliver(rig, rig.anya, "Силище")
    assert len(await rolls(rig)) == 1
    await rig.pass_time(3, hops=1)
    assert "🎲" in await rig.anya.tap("Силище")


async def test_a_double_tap_on_a_request_rolls_once(rig):
    await rig.gm.say("/check Лом сила")
    await tap_twice_and_redeliver(rig, rig.anya, "Бросить")
    assert len(await rolls(rig)) == 1


async def test_a_double_tap_on_a_menu_wounds_once(rig):
    await rig.gm.say("/wound")
    await tap_twice_and_redeliver(rig, rig.gm, "Лом")
    assert len(await rig.events("HealthLost")) == 1


async def test_a_tap_whose_commit_was_lost_is_not_taken_for_its_own_double(rig):
    await rig.anya.say("/pad")
    message, button = rig.anya.find("Силище")
    rig.telegram.press(message, rig.anya.user, button)
    rig.strike(Blow.DISCONNECT_BEFORE)
    await rig.settle()
    await rig.pass_time(1, hops=1)
    assert len(await rolls(rig)) == 1


async def test_a_bystander_who_presses_yesterdays_buttons_gets_only_a_popup(rig):
    await rig.gm.say("/check Лом сила")
    await rig.gm.say("/wound")
    await rig.pass_time(24 * 3600, hops=1)
    await rig.restart()
    for label in ("Бросить", "Лом"):
        answer = await rig.borya.tap(label)
        assert answer.popup and not answer
    assert "🎲" in await rig.anya.tap("Бросить")


async def test_a_button_of_another_game_or_of_none_changes_nothing(rig):
    pad = (await rig.anya.say("/pad")).card
    other = rig.telegram.group("Другой стол", owner=rig.gm.user)
    card = (await rig.gm.at(other).say("/newgame тюрячка")).card
    for button in (pad.buttons[0][0], Button("", "t|"), Button("", "q|нет|0"), Button("", "\0")):
        answer = await rig.anya.press(card, button)
        assert "устарел" in answer.popup and not answer


async def test_a_deleted_card_is_posted_again_and_then_edited_there(rig):
    await rig.borya.say("/char Седой, работяга")
    await rig.vera.say("/char Серый, работяга")
    request = (await rig.gm.say("/check все сила")).card
    rig.telegram.delete(request)
    reposted = (await rig.anya.tap("Бросить", on=request)).card
    assert reposted is not request and "🎲" in reposted.text

    await rig.restart()
    assert (await rig.borya.tap("Бросить")).messages == [reposted]


async def test_a_tap_that_has_expired_still_counts(rig):
    await rig.anya.say("/pad")
    await rig.crash()
    message, button = rig.anya.find("Силище")
    press = rig.telegram.press(message, rig.anya.user, button)
    rig.clock.advance(60)
    await rig.start()
    assert said(rig.chat, "+20 Силище") and not press.answered
