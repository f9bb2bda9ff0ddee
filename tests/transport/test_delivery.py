"""What is stored is shown at least once, and a letter that cannot go blocks nothing."""

import pytest
from aiohttp import web

from eventstore import outbox
from eventstore.writes import Write, commit
from tests.support.table import Table, labels
from tests.transport.scenes import reasons, said
from tgbot import markup
from tgbot.sandbox.emulator import server
from tgbot.sandbox.emulator.faults import Fault
from tgbot.sandbox.emulator.model import Message
from tgbot.transport.letters import Post, dump_letter


@pytest.mark.parametrize("fault", [fault for fault in Fault if fault is not Fault.DELAY])
async def test_a_failed_send_is_made_again_and_keeps_its_place(rig, fault):
    rig.telegram.fail(fault)
    await rig.anya.say("/d100 раз")
    await rig.anya.say("/d100 два")
    await rig.pass_time(5, hops=1)
    first, second = said(rig.chat, "раз ·"), said(rig.chat, "два ·")
    assert len(first) == 1 + (fault is Fault.LOST_RESPONSE)
    assert len({message.text for message in first}) == len(second) == 1
    assert first[-1].id < second[0].id
    assert await reasons(rig) == ["раз", "два"]


async def test_a_429_is_waited_out_in_full(rig):
    rig.telegram.fail(Fault.FLOOD)
    await rig.anya.say("/d100")
    await rig.pass_time(4, hops=4)
    assert not await rig.anya.say("/d100")
    await rig.pass_time(1, hops=1)
    assert len(said(rig.chat, "1к100")) == 2


async def test_a_gateways_page_that_is_not_utf8_is_a_passing_failure(rig, monkeypatch):
    page = web.Response(status=502, body="Доступ ограничен".encode("cp1251"))
    monkeypatch.setattr(server, "_refusal", lambda _: page)
    rig.telegram.fail(Fault.SERVER_ERROR)
    await rig.anya.say("/d100")
    await rig.pass_time(1, hops=1)
    assert said(rig.chat, "1к100")


async def test_a_send_whose_answer_is_newer_than_aiogram_is_not_repeated(rig, monkeypatch):
    await rig.borya.say("/char Седой, работяга")
    rig.held = {"sendMessage"}
    await rig.gm.say("/check все сила")
    payload = Message.payload
    with monkeypatch.context() as newer:
        strange = {"forward_origin": {"type": "from_the_future"}}
        newer.setattr(Message, "payload", lambda *a, **k: payload(*a, **k) | strange)
        rig.held = set()
        await rig.pass_time(10, hops=3)
    (request,) = [m for m in rig.chat.messages if any("Бросить" in label for label in labels(m))]
    assert (await rig.anya.tap("Бросить")).messages == [request]


async def test_a_letter_that_is_refused_for_good_blocks_nothing(rig):
    await rig.anya.private.say("/start")
    rig.telegram.kick_bot(rig.anya.private.chat, rig.anya.user)
    assert "Тайна" in await rig.anya.say("/secret roll к100")
    rig.telegram.add_bot(rig.anya.private.chat, rig.anya.user)
    assert len((await rig.anya.private.say("/sheet")).messages) == 1
    async with rig.logs() as (log,):
        assert await outbox.waiting_letters(log.db) == []


async def test_a_letter_that_cannot_be_rendered_blocks_nothing(sqlite_url, tmp_path, caplog):
    async with Table(sqlite_url, tmp_path) as table:
        await table.gm.say("/newgame тюрячка")
        await table.stop()
        write = Write()
        for id, text in enumerate((markup.bold("оборван")[-1], "цел"), start=1):
            outbox.post_letter(write, id, dump_letter(Post(table.chat.id, text)))
        async with table.logs() as (log,):
            await commit(log.db, [write])
        await table.start()
        assert said(table.chat, "цел")
    assert "could not be sent" in caplog.text
