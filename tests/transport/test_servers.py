"""A Bot API server of one's own, one of another version, and another bot's token."""

import logging

import pytest

from eventstore import bundles, outbox
from eventstore.identity import serve_as
from eventstore.writes import Write, commit
from tests.support.table import Table
from tests.transport.scenes import push_command, seat_lom


async def test_a_file_is_taken_from_the_disk_of_a_local_server(table, tmp_path):
    await seat_lom(table)
    log = (await table.gm.say("/export json")).card.document
    table.telegram.local_folder = tmp_path / "server"
    elsewhere = table.gm.at(table.telegram.group("Другой стол", owner=table.gm.user))
    await elsewhere.say("/import", document=log)
    assert "Лом" in await elsewhere.say("/party")
    assert list(table.telegram.local_folder.rglob("file*")), "the server's own copy stays"


async def test_a_server_that_omits_newer_fields_is_understood(table):
    telegram = table.telegram
    telegram.is_older = True
    await seat_lom(table)
    async with table.answering() as answer:
        telegram.promote_bot(table.chat, table.gm.user)
    assert not answer

    poll = telegram.new_message(table.chat, table.gm.user).payload() | {"poll": {"id": "1"}}
    async with table.answering() as answer:
        push_command(table, table.anya, "/d100", reply_to_message=poll)
    assert "🎲" in answer

    await table.borya.say("/start")
    table.chat.admins.add(table.borya.user.id)
    asked = await table.borya.say("/d100", anonymous=True)
    assert "🎲" in await table.borya.tap("Это я", on=asked)

    telegram.set_status(table.chat, table.anya.user, "restricted", announced=False)
    assert "Силище" not in await table.anya.private.say("/sheet")


@pytest.mark.parametrize("kind", ["group", "supergroup"])
async def test_under_another_token_the_board_is_posted_afresh(sqlite_url, tmp_path, caplog, kind):
    async with Table(sqlite_url, tmp_path, kind) as table:
        table.telegram.promote_bot(table.chat, table.gm.user)
        await seat_lom(table)
        old = (await table.gm.say("/party")).card
        await table.stop()
        table.telegram.replace_bot()
        await table.start()
        await table.restart()

        await table.gm.say("/wound Лом")
        (new,) = [each for each in table.chat.messages if each.pinned and each is not old]
        await table.gm.say("/wound Лом")
        assert (new.edits, old.edits, old.pinned) == (1, 0, kind == "group")
        assert not table.telegram.errors
    (warning,) = [each for each in caplog.records if each.levelno >= logging.WARNING]
    assert "another bot's token" in warning.message


async def test_another_bot_does_not_take_the_messages_of_the_last_for_its_own(durable_table):
    table, write = durable_table, Write()
    chat, db = table.chat.id, table.bot.current_run.services.db
    bundles.keep(write, chat, 7, "game", "[]", table.clock.now())
    outbox.address_card(write, chat, "game:party", 8)
    outbox.address_card(write, chat, "game:action.1", 9)
    await commit(db, [write])
    assert await serve_as(db, 42, followed=":party") == table.telegram.bot.id
    assert await serve_as(db, 42, followed=":party") is None
    assert await bundles.parts_of(db, chat, 7) is None
    assert await outbox.card_message(db, chat, "game:party") == -8
    assert await outbox.card_message(db, chat, "game:action.1") == 0


async def test_a_database_that_takes_no_writes_fails_the_start(postgres_url, tmp_path):
    async with Table(postgres_url, tmp_path) as table:
        await table.stop()
        table.settings["database_url"] += "?options=-c%20default_transaction_read_only%3Don"
        with pytest.raises(AssertionError, match="the bot has stopped") as failure:
            await table.start()
    assert "read-only" in str(failure.value.__cause__)
