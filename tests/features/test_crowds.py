"""Cards for more people than one message can list or notify."""

import re

from tgbot.markup import MOST_CALLED

SYLLABLES = ("ба", "ве", "ги", "до", "жу", "за", "ке", "ли", "мо", "ну")
NAMES = [f"{a}{b}рович Длинноимённый".title() for a in SYLLABLES for b in SYLLABLES]


async def test_a_check_for_a_hundred_lists_everyone_and_notifies_twenty(table):
    await table.gm.say("/newgame тюрячка")
    players = [table.player(name) for name in NAMES]
    for player, name in zip(players, NAMES, strict=True):
        player.post(f"/char {name}, работяга")
    await table.settle()

    check = await table.gm.say("/check все сила 60 шмон")
    pages = [message for message in check.messages if message.buttons]
    assert re.findall("⏳ (.+) ·", check.text) == NAMES
    notified = [user for message in check.messages for user in message.notified]
    assert notified == [player.user.id for player in players[:MOST_CALLED]]
    assert all(each.reply_to is pages[0] for each in check.messages if each not in pages)

    assert (await players[-1].tap("Бросить", on=pages[0])).messages == [pages[-1]]
    assert "🎲" in pages[-1].text
    await table.gm.tap("Пропустить")
    done = await table.gm.tap("Всех")
    assert all(f"{name} — " in done for name in NAMES)
    assert not any(page.buttons for page in pages)

    number = re.search(r"№\d+", pages[0].text)[0]
    await table.gm.say(f"/undo {number}")
    await table.gm.tap("Да, отменить всё")
    assert all(page.text.endswith("Отменено") for page in pages)
