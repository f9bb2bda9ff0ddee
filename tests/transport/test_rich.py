"""A rich message is read as its plain text."""

import json

from domain.game.limits import POST
from tests.transport.scenes import reasons, seat_lom
from tgbot.transport.client import load_json


def paragraph(*text):
    return {"type": "paragraph", "text": list(text)}


def text_of(*blocks):
    return load_json(json.dumps({"rich_message": {"blocks": blocks}}))["text"]


def test_every_kind_of_block_gives_its_words_in_reading_order():
    link = {"type": "url", "text": {"type": "bold", "text": "барак"}, "url": "https://example.org"}
    smile = {"type": "custom_emoji", "custom_emoji_id": "1", "alternative_text": "🙂"}
    items = [{"label": f"{n}.", "blocks": [paragraph(t)]} for n, t in ((1, "нож"), (2, "чай"))]
    assert text_of(
        {"type": "heading", "text": "Утро", "size": 1},
        paragraph("Лом входит в ", link, smile),
        {"type": "divider"},
        {"type": "list", "items": items},
        {"type": "table", "cells": [[{"text": "сил"}, {"text": "20"}]], "caption": "Лист"},
        {"type": "details", "summary": "Мысли", "blocks": [paragraph("бежать")]},
        {"type": "photo", "photo": [{"file_id": "x"}], "caption": {"text": "Двор"}},
        {"type": "from_the_future", "blocks": [paragraph("конец")]},
    ).split("\n") == [
        *("Утро", "Лом входит в барак🙂", "1. нож", "2. чай", "сил | 20", "Лист"),
        *("Мысли", "бежать", "Двор", "конец"),
    ]


def test_the_text_is_bounded():
    assert len(text_of(*[paragraph("слово" * 100)] * 500)) == POST


async def test_a_recorded_one_is_kept_whole_and_rolls_only_what_it_does_not_quote(table):
    await seat_lom(table)
    await table.gm.say("/record вкл")
    quote = {"type": "blockquote", "blocks": [paragraph("/roll сила чужое")]}
    story = "Лом 🚪 идёт. " * 2000 + "Дошёл."
    async with table.answering():
        table.telegram.push_rich(table.chat, table.anya.user)
        blocks = [paragraph(story), quote, paragraph("/roll сила своё")]
        table.telegram.say_rich(table.chat, table.anya.user, blocks)
    assert await reasons(table) == ["своё"]
    assert "Дошёл" not in await table.gm.say("/history вглубь")
    assert "Лом 🚪 идёт" in await table.gm.say("/history дошёл")

    log = (await table.gm.say("/export json")).card.document
    assert story in log.content.decode() and "вглубь" in log.content.decode()
    elsewhere = table.gm.at(table.telegram.group("Другой стол", owner=table.gm.user))
    await elsewhere.say("/import", document=log)
    assert "Лом" in await elsewhere.say("/party")
