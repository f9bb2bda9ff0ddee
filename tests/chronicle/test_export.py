"""`/export`: what each destination gets, and in what form."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from eventstore import games
from tests.chronicle.evenings import PRISON, play
from tests.chronicle.logfiles import PRISON_EVENING, exported, first, records
from tgbot.chronicle.export import command as export_command
from tgbot.chronicle.export.html_plots import TrackPlot
from tgbot.game.presenter import Track

FORMATS = ("json", "html", "bbcode")


def spooled(table):
    return list(table.settings["data_dir"].glob("outgoing/*"))


async def test_the_bare_command_offers_each_format(table):
    await play(table, PRISON)
    for label, extension in (("HTML", ".html"), ("BBCode", ".txt"), ("JSON", ".jsonl")):
        await table.anya.say("/export")
        sent = [m.document for m in (await table.anya.tap(label)).messages if m.document]
        assert [document.name for document in sent] == [f"Барак-2026-03-06{extension}"]
    assert not spooled(table)


async def test_a_format_may_be_named_in_russian_and_an_unknown_one_is_refused(table):
    await play(table, PRISON)
    assert (await table.anya.say("/экспорт Хронику")).card.document.name.endswith(".html")
    assert "Не знаю формата «pdf»" in await table.anya.say("/export pdf")
    assert "Не понимаю «мою»" in await table.anya.say("/export html мою")


async def test_a_title_cannot_steer_the_file_name(table):
    await table.gm.say('/newgame тюрячка ../../etc/"пароль".exe')
    assert (await table.gm.say("/export json")).card.document.name == (
        "etc-пароль-exe-2026-03-06.jsonl"
    )


async def test_the_count_and_last_hash_are_posted_with_the_log(table):
    await play(table, PRISON_EVENING)
    answer = await table.gm.private.say("/export json")
    header, *events = records(answer.card.document.content)
    assert (header["version"], header["count"]) == (1, len(events))
    assert f"Событий: {len(events)}\nПоследний хеш: {events[-1]['hash']}" in answer
    assert header["last_hash"] == events[-1]["hash"]
    assert first(events, "PostRecorded")[0]["post"]["text"].startswith("Печка остыла")


async def test_secrets_go_only_to_a_gm_in_private(table):
    await play(table, PRISON_EVENING)
    for format in FORMATS:
        full = (await exported(table.gm.private, format)).decode()
        assert "МАРКЕР" in full and re.search(r'\+37|"strength":37', full)
        for outsider in (table.gm, table.anya, table.borya.private):
            seen = (await exported(outsider, format)).decode()
            assert "МАРКЕР" not in seen and not re.search(r'\+37|"strength":37', seen)
    assert "в личном чате" in await table.gm.say("/export html")


async def test_a_players_log_is_the_public_one_with_no_gaps(table):
    await play(table, PRISON_EVENING)
    own = await exported(table.anya.private)
    assert own == await exported(table.gm)
    header, *events = records(own)
    assert header["view"] == "public"
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert min(event["number"] for event in events) == 0
    assert "тайно" in (await exported(table.anya.private, "bbcode")).decode()


async def test_a_revealed_roll_does_not_tell_how_many_stay_secret(table):
    await play(table, PRISON, *["anya aside: /secret roll хитр"] * 3, "gm aside: /reveal С3")
    revealed, _ = first(records(await exported(table.gm)), "RollRevealed")
    assert revealed["data"]["roll"]["dice"][0]["index"] == 0


async def test_no_export_holds_an_identity_or_a_live_dice_secret(table):
    await play(table, PRISON_EVENING)
    async with table.logs() as (log,):
        _, seeds = await games.load(log.db, log.game_id)
    private = [*seeds.values(), "Аня", "Боря", "anya", "tg://"]
    for format in FORMATS:
        text = (await exported(table.gm.private, format)).decode()
        assert not [each for each in private if each in text]
        assert not re.search(rf"\b{table.anya.user.id}\b", text)


async def test_a_forgotten_persons_posts_leave_the_exports(table):
    await play(table, PRISON_EVENING, "borya: /forgetme", "borya: [Да, стереть]")
    for format in FORMATS:
        assert "должок" not in (await exported(table.gm.private, format)).decode()


async def test_forum_text_keeps_brackets_as_text_and_strikes_the_undone(table):
    await play(table, PRISON_EVENING, "anya: /note [url=x]жми[/url][/quote]")
    text = (await exported(table.gm, "bbcode")).decode()
    assert "［url=x］жми［/url］［/quote］" in text
    assert set(re.findall(r"\[/?(.*?)]", text)) == {"b", "i", "s", "quote"}
    assert re.search(r"\[s].*сорвался.*\[/s]", text)
    assert text.index("Сессия 1") < text.index("ломаю дверь") < text.index("Сессия 2 · Побег")


async def test_a_file_too_large_to_send_is_zipped(table, monkeypatch):
    await play(table, PRISON_EVENING)
    whole = await exported(table.gm)
    monkeypatch.setattr(export_command, "LARGEST_SENT", len(whole) - 1)
    name, content = (await table.gm.say("/export json")).card.document
    assert ZipFile(BytesIO(content)).read(name.removesuffix(".zip")) == whole


async def test_a_file_too_large_even_zipped_is_refused_with_the_way_out(table, monkeypatch):
    await play(table, PRISON)
    monkeypatch.setattr(export_command, "LARGEST_SENT", 100)
    assert re.search(r"sotka export \w+ --format html", (await table.gm.say("/export html")).text)
    assert not spooled(table)


@pytest.mark.parametrize("peak", [3, 5000, 9998])
def test_a_long_track_is_thinned_without_losing_its_peak(peak):
    plot = TrackPlot("Здоровье", 0, 0)
    for place in range(10_000):
        plot.add(place, Track("Здоровье", 9 if place == peak else place % 2))
    assert len(plot.steps) <= 400
    assert (peak, 9) in plot.steps and plot.steps[-1] == (9999, 1)
