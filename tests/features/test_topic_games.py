"""Two games in one forum. The chat's is Тюрячка; Вера runs Ставки in the topic «Мост»."""

import pytest

from eventstore import backup
from eventstore.database import Database
from tests.support.chats import becomes
from tests.support.databases import statements_on
from tests.support.scenes import prison_scene
from tests.support.table import Table
from tgbot.cli import upkeep

HERE = "Только в этой теме"


def at(topic, *players):
    return [player.at(topic=topic) for player in players]


async def two_games(forum):
    """Аня plays Лом in one and Рик in the other. Gives Вера and Аня in the topic."""
    await prison_scene(forum)
    vera, anya = at(forum.telegram.open_topic(forum.chat, "Мост"), forum.vera, forum.anya)
    await vera.say("/newgame ставки Переправа")
    assert "№1" in await vera.tap(HERE)
    assert "№2" in await anya.say("/char Рик, плут 2")
    return vera, anya


def topics_of(answer, forum):
    return {message.topic for message in answer.messages if message.chat is forum.chat}


def menu(forum):
    return {c["command"]: c["description"] for c in forum.telegram.menu(forum.chat, forum.gm.user)}


async def test_a_topic_gets_a_game_with_its_own_gms_numbers_and_cards(durable_table):
    forum = durable_table
    vera, anya = await two_games(forum)
    (gm,) = at(vera.topic, forum.gm)
    (in_yard,) = at(forum.telegram.open_topic(forum.chat, "Двор"), forum.anya)
    await forum.restart()
    assert "только мастер" in await gm.say("/undo 2")
    assert "только мастер" in await forum.vera.say("/undo 2")
    assert "Лом · Силище · №5" in await in_yard.say("/roll сила")
    assert "Рик" not in await in_yard.say("/history") and "Лом" not in await anya.say("/history")
    for asker in (vera, forum.gm):
        refused = await asker.say("/newgame")
        assert "уже идёт" in refused and not refused.labels

    boards = [(await each.say("/party")).card for each in (forum.gm, vera)]
    await vera.say("/vitality Рик -3")
    assert [board.edits for board in boards] == [0, 1]
    await vera.say("/undo 3")
    assert not any("Отменено" in m.text for m in forum.chat.messages if m.topic != vera.topic)

    assert menu(forum)["stake"].startswith("Ставки: ") and {"fight", "roll"} <= set(menu(forum))
    await forum.gm.say("/start")
    assert "stake" in menu(forum)

    with statements_on(forum.bot.current_run.services.db) as statements:
        for player in (anya, in_yard):
            await player.say("/roll к100")
    assert statements and not any("FROM chats" in each or "topics" in each for each in statements)
    await forum.assert_projections_match_the_log()


async def test_it_is_offered_by_taps_and_only_where_there_is_a_choice(forum):
    first, second, third = (forum.telegram.open_topic(forum.chat, name) for name in "АБВ")
    assert "началась" in await forum.gm.at(topic=first).say("/newgame тюрячка")
    vera, borya = at(second, forum.vera, forum.borya)
    offers = [await each.say("/игра") for each in (vera, borya)]
    assert "не для вас" in (await borya.tap(HERE, offers[0])).popup
    await vera.tap(HERE, offers[0])
    assert "Мастер: Вера" in await vera.tap("Ставки")
    assert "устарела" in (await borya.tap(HERE, offers[1])).popup
    assert "Вы мастер" in await vera.private.say("/start"), "she has not joined the chat's game"

    await forum.gm.say("/endgame")
    await forum.gm.tap("Да, завершить")
    borya = borya.at(topic=third)
    assert HERE in (await borya.say("/newgame тюрячка Этап")).labels
    await borya.tap("Во всех свободных темах")
    assert "Этап" in await forum.gm.say("/party") and "Ставки" in await vera.say("/party")


async def test_what_the_chats_game_left_in_the_topic_stays_that_games(forum):
    await prison_scene(forum)
    topic = forum.telegram.open_topic(forum.chat, "Двор")
    gm, anya = at(topic, forum.gm, forum.anya)
    await gm.say("/record вкл")
    await gm.say("/scene Двор: Лом")
    await gm.say("/timers 5м обход")
    request, old = await gm.say("/check Лом сила"), await gm.say("/roll к6")
    offer = await gm.say("/newgame тюрячка Вторая")
    assert "остались ходы" in offer and "перестанут попадать" in offer and "«Двор»" in offer
    await gm.tap(HERE)
    for _ in range(8):
        await gm.say("/roll к6")

    assert "из другой игры" in await gm.say("/undo", reply_to=old.card)
    assert not await gm.say("это последствие", reply_to=old.card)
    assert not await forum.events("HistoryCorrected") + await forum.events("ConsequenceNoted")
    await anya.say("Пост после раздела")
    assert not await forum.events("PostRecorded")

    rolled = await anya.tap("Бросить", request, dice=[50])
    assert "🎲 50" in rolled.popup and "🎲 50" in request.card.text
    assert "🎲 50" in await forum.anya.say("/history") and "🎲 50" not in await anya.say("/history")
    await anya.private.say("/roll сила")
    assert topics_of(await anya.private.tap("Тюрячка"), forum) == {None}
    assert topics_of(await forum.wait(6), forum) == {None}


async def test_prompts_and_recorded_posts_belong_to_their_own_game(forum):
    vera, anya = await two_games(forum)
    prompts = []
    for player in (anya, forum.anya):
        await player.say("/history")
        prompts.append((await player.tap("Слово")).card)
    assert prompts[0].text == prompts[1].text
    for player, prompt in zip((anya, forum.anya), prompts, strict=True):
        assert "История" in await player.say("верёвка", reply_to=prompt)

    await vera.say("/record вкл")
    await forum.restart()
    post = anya.post("Рик идёт по мосту")
    await forum.anya.say("Лом спит")
    forum.telegram.edit(post, "Рик бежит по мосту")
    assert "бежит" in await anya.say("/history")
    assert "💬" not in await forum.anya.say("/history")


async def test_private_chats_alarms_and_leavers_find_the_right_game(forum):
    vera, anya = await two_games(forum)
    picker = await anya.private.say("/item +нож")
    assert "Переправа · группа «Стол» · тема «Мост»" in picker
    gained = await anya.private.tap("Переправа")
    assert topics_of(gained, forum) == {vera.topic} and "Стол · Мост" in gained
    await vera.private.say("/timers 5м")
    assert "5 мин" in await vera.say("/undo")
    assert topics_of(await forum.wait(6), forum) == {vera.topic}

    offers = await becomes(anya, "left")
    assert {m.topic: "Рик" in m.text for m in offers.messages} == {None: False, vera.topic: True}
    assert "Рик" not in await anya.private.say("/sheet")
    assert "Переправа" not in await anya.private.say("/games")


@pytest.mark.parametrize("fate", ["closed", "deleted"])
async def test_without_its_topic_a_game_signs_its_cards_in_general(forum, fate):
    vera, _ = await two_games(forum)
    _, to_board = vera.find("Стол", await vera.private.say("/start"))
    if fate == "closed":
        forum.telegram.close_topic(forum.chat, vera.topic)
    else:
        del forum.chat.topics[vera.topic]
    await vera.private.say("/check Рик малая")
    request = forum.chat.messages[-1]
    assert request.topic is None and "Игра «Переправа» · Мост" in request.text
    assert "🎲 99" in (await forum.anya.tap("Бросить", request, dice=[99])).popup
    board = await forum.vera.press(request, to_board)
    assert "Рик" in board and not board.card.pinned
    await vera.private.say("/roll к6")
    assert "из другой игры" in await forum.gm.say("/undo", reply_to=forum.chat.messages[-1])
    assert "№5" not in await forum.anya.say("/history")


async def test_a_button_works_though_telegram_does_not_say_where_it_lies(forum):
    vera, anya = await two_games(forum)
    request = await vera.say("/check Рик малая")
    forum.telegram.delete(request.card)
    assert topics_of(await anya.tap("Бросить", request, dice=[99]), forum) == {vera.topic}


async def test_the_topic_is_given_back_taken_again_and_freed_by_deletion(forum):
    vera, anya = await two_games(forum)
    roll = await anya.say("/roll к6")
    await vera.say("/endgame")
    await vera.tap("Да, завершить")
    assert "№5" in await forum.anya.say("/roll сила")
    assert "Переправа" not in await forum.gm.say("/games")
    assert "только мастер" in (await anya.tap("Вернуть тему")).popup
    await vera.tap("Вернуть тему")
    assert "Лом" in await anya.say("/sheet") and "stake" not in menu(forum)
    assert "из другой игры" in await forum.gm.at(topic=vera.topic).say("/undo", reply_to=roll.card)
    await vera.private.say("/endgame")
    assert "В её теме сейчас другая" in (await vera.private.tap("Открыть снова")).popup

    await vera.say("/games")
    await vera.tap("Переправа")
    await vera.tap("Открыть снова")
    assert "Рик" in await anya.say("/stake малая", dice=[99]) and "stake" in menu(forum)
    await vera.say("/endgame")
    for label in ("Да, завершить", "Удалить", "Да, удалить"):
        await vera.tap(label)
    assert "Лом" in await anya.say("/sheet") and "stake" not in menu(forum)
    assert "из другой игры" in await forum.gm.at(topic=vera.topic).say("/undo", reply_to=roll.card)


async def test_a_log_is_imported_into_a_topic_and_a_backup_keeps_it_there(
    forum, tmp_path, monkeypatch, capsys
):
    await prison_scene(forum)
    await forum.gm.say("/check Лом сила")
    exported = await forum.gm.private.say("/export json")
    log = next(message.document for message in exported.messages if message.document)
    vera, borya = at(forum.telegram.open_topic(forum.chat, "Копия"), forum.vera, forum.borya)
    await vera.say("/import", document=(log.name, log.content))
    assert "перенесена сюда" in await vera.tap(HERE)
    assert topics_of(await borya.tap("Лом"), forum) == {vera.topic}
    assert "играет Аня" in await forum.borya.say("/sheet Лом")

    file, copy = tmp_path / "backup", f"sqlite:///{tmp_path}/copy.db"
    await forum.stop()
    async with Database(forum.settings["database_url"]) as db, Database(copy) as other:
        await backup.back_up(db, file, forum.clock.now(), lambda *_: None)
        await backup.restore(other, file, upkeep._notice, lambda *_: None)
    forum.settings["database_url"] = copy
    async with forum.answering() as notices:
        await forum.start()
    assert topics_of(notices, forum) == {None, vera.topic}
    assert "играет Боря" in await borya.say("/sheet Лом")

    monkeypatch.setenv("DATABASE_URL", copy)
    await upkeep.list_games.__wrapped__()
    listed = capsys.readouterr().out.splitlines()
    assert sorted(f"тема {vera.topic} " in line for line in listed) == [False, True]


async def test_a_group_that_becomes_a_forum_keeps_its_game_and_can_have_another(
    sqlite_url, tmp_path
):
    async with Table(sqlite_url, tmp_path, kind="group") as table:
        await prison_scene(table)
        chat = table.telegram.upgrade(table.chat)
        chat.kind = "forum"
        first, second = (
            table.anya.at(chat, table.telegram.open_topic(chat, name)) for name in "АБ"
        )
        await first.say("/newgame ставки")
        await first.tap(HERE)
        table.telegram.redeliver()
        assert "Ставки" in await first.say("/party") and "Лом" in await second.say("/party")
