"""The proof of the dice, as a player meets it."""

import re

from tests.chronicle.evenings import styled

HASH = re.compile("[0-9a-f]{64}")


def assert_plain(message):
    (small_print,) = styled(message, "expandable_blockquote")
    shown = message.text.replace(small_print, "")
    assert HASH.search(small_print) and not HASH.search(shown) and "sotka" not in shown


async def test_hashes_are_folded_away(table):
    start = await table.gm.say("/newgame ставки")
    for answer in (start, await table.anya.say("/fair"), await table.gm.private.say("/fair")):
        for message in answer.messages:
            assert_plain(message)


async def test_a_tap_checks_the_dice_and_tells_of_secret_ones_only_to_a_gm(yard):
    await yard.anya.say("/roll 2d6")
    await yard.anya.private.say("/secret roll сила")
    await yard.anya.say("/roll сила")
    await yard.anya.say("/fair")
    assert "пока нечего" in (await yard.anya.tap("Проверить")).popup
    first = await yard.gm.private.say("/fair")
    await yard.anya.say("/roll сила")
    for who, dice in ((yard.anya, 3), (yard.gm, 3), (yard.gm.private, 4)):
        assert f"Проверено: {dice} кубика" in (await who.tap("Проверить")).popup
    await yard.gm.say("/fair")
    assert "Проверено: 1 кубик." in (await yard.anya.tap("Проверить")).popup
    assert "3 кубика" in (await yard.anya.tap("Проверить", on=first.card)).popup


async def test_a_loaded_die_is_named(yard):
    await yard.anya.say("/roll 2d1000", dice=[7, 7])
    await yard.gm.say("/fair")
    assert "Не сходится: в №5 выпало 7" in (await yard.borya.tap("Проверить")).popup
