"""After any undo, restore or adjustment, every view of a game tells the same story."""

import random
import re
from collections import Counter
from html import unescape

import pytest

from domain.game import standing
from domain.game.rolls import RollMade
from domain.prison.attacks import AttackMade
from tests.chronicle.evenings import PRISON, STAKES, play, styled
from tests.chronicle.logfiles import exported
from tgbot.chronicle.export import story

VERDICT = re.compile("💀|❌|✅|🌟")
WON = ("✅", "🌟")
MOVES = {
    "prison": (
        *(
            "anya: /roll сила",
            "borya: /roll башка 60",
            "gm: /attack Кабан Лом",
            "vera: /roll 4d6kh3",
        ),
        *("gm: /attack Лом Седой", "gm: /wound Седой", "gm: /heal Лом", "gm: /heal Седой"),
        *("gm: /check Лом сила ; anya: [Бросить]", "anya aside: /secret roll сила"),
    ),
    "stakes": (
        *("anya: /stake большая", "borya: /stake малая", "gm: /vitality Берта -1"),
        *(
            "anya: /stake олл-ин ; anya: /reroll карманник",
            "vera: /roll 2d6",
            "gm: /vitality Рик -1d2",
        ),
        "anya: /stake олл-ин ; anya: /reroll карманник ; gm: [Вето]",
        "anya aside: /secret stake малая",
    ),
}
TRACKS = {"prison": ("Здоровье", "Лом", "Седой"), "stakes": ("Жизненная сила", "Берта", "Рик")}


async def attempt(table, line):
    """Random play may ask for what cannot be done just now, or tap what was never offered."""
    who, _, text = line.partition(": ")
    player = getattr(table, who.removesuffix(" aside"))
    player = player.private if who.endswith("aside") else player
    if not text.startswith("["):
        answer = await player.say(text)
    elif any(text[1:-1] in b.label for m in table.chat.messages for r in m.buttons for b in r):
        answer = await player.tap(text[1:-1])
    else:
        return
    for _ in range(2):
        if asked := [each for each in answer.labels if each.startswith(("Да, отменить", "🎲"))]:
            answer = await player.tap(asked[-1], on=answer)


async def random_evenings(table, log, system, seed):
    pick, ready = random.Random(seed), (await log.head()).seq
    for step in range(45):
        public = [each.action async for each in log.entries(ready) if each.action.number > 0]
        rolled = [each.number for each in public if standing.Standing(each).rolls][-5:]
        chance = pick.random() if rolled else 0
        if step in (15, 30):
            move = "gm: /session начало"
        elif chance < 0.45:
            move = pick.choice(MOVES[system])
        elif chance < 0.75:
            move = f"gm: /adjust {pick.choice(rolled)} {pick.choice((-45, 45)):+}"
        else:
            move = f"gm: /undo {pick.choice(public[-8:]).number}"
        for line in move.split(" ; "):
            await attempt(table, line)


def entries_of(message):
    """By number: the lines of an entry that are not struck out."""
    struck = set(styled(message, "strikethrough"))
    entries = {}
    for paragraph in message.text.split("\n\n"):
        if found := re.search(r"^№(\d+) .*", paragraph, re.MULTILINE | re.DOTALL):
            text = found[0].partition("\nСтол в тот момент")[0]
            entries[int(found[1])] = "" if text.split("\n")[0] in struck else text
    return entries


async def history_of(player, query=""):
    page = await player.say(f"/history {query}")
    entries = entries_of(page.card)
    while "◀ Раньше" in page.labels:
        page = await player.tap("◀ Раньше", on=page)
        entries |= entries_of(page.card)
    return entries


def chronicle_entries(html):
    found = re.findall(r'<article class="([^"]*)" id="n(\d+)"[^>]*>(.*?)<footer>', html, re.DOTALL)
    return {int(n): "" if "undone" in kinds else unescape(text) for kinds, n, text in found}


def forum_entries(bbcode):
    found = re.findall(r"\[quote\](.*?\[i\]№(\d+).*?)\[/quote\]", bbcode, re.DOTALL)
    return {int(number): "" if text.startswith("[s]") else text for text, number in found}


def faces_and_verdicts(entries, numbers):
    return {n: (re.findall(r"🎲 (\d+)", entries[n]), VERDICT.findall(entries[n])) for n in numbers}


def corrected(entries, numbers):
    return [number for number in numbers if "Исправлено" in entries[number]]


async def assert_one_truth(table, system):
    reader, actions = table.vera, await table.actions()
    casts = [each.number for each in actions if each.number > 0 and standing.Standing(each).rolls]
    entries = await history_of(reader)
    told = faces_and_verdicts(entries, casts)

    truth = last_words(actions)
    assert {n: faces for n, (faces, _) in told.items() if faces} == {
        n: [str(die.face) for roll in rolls for die in roll.dice] for n, rolls in truth.items()
    }
    wins = {n: [r.verdict.succeeded for r in rolls if r.verdict] for n, rolls in truth.items()}
    blows = {each.number for each in actions if each.first(AttackMade)}  # Told as hits and misses.
    for number in truth.keys() - blows:
        assert [mark in WON for mark in told[number][1]] == wins[number], entries[number]

    frames = {n: entries_of((await reader.say(f"/replay {n}")).card)[n] for n in casts}
    html = (await exported(reader, "html")).decode()
    bbcode = (await exported(reader, "bbcode")).decode()
    for view in (frames, chronicle_entries(html), forum_entries(bbcode)):
        assert faces_and_verdicts(view, casts) == told
        assert corrected(view, casts) == corrected(entries, casts)

    won = await history_of(reader, "успехи")
    assert {n for n in won if won[n]} == {n for n in wins if any(wins[n])}

    recaps = [(await reader.say(f"/session итоги {n}")).text for n in (1, 2, 3)]
    rolls = sum(map(len, truth.values()))
    assert total(r"(\d+) брос", recaps) == total(r"<li>(\d+) брос", [html]) == rolls
    assert total(r"успехов: (\d+)", recaps) == sum(map(sum, wins.values()))
    assert total(r"успехов: \d+ из (\d+)", recaps) == sum(map(len, wins.values()))

    stats = (await reader.say("/stats")).text
    dice = Counter(e.roll.character for a in actions if a.number > 0 for e in a.all(RollMade))
    title, *names = TRACKS[system]
    for id, name in enumerate(names, start=1):
        portrait = html.partition(f'<div class="portrait">\n  <h3>{name}</h3>')[2]
        portrait = portrait.partition('<div class="portrait">')[0]
        assert total(rf"{name} · (\d+) кубик", [stats]) == dice[id]
        assert total(r"<b>(\d+) кубик", [portrait]) == dice[id]
        sheet = (await reader.say(f"/sheet {name}")).text
        now = total(rf"{title}: (−?\d+)", [sheet])
        assert total(rf"<span>{title}</span> <b>(−?\d+)", [portrait]) == now
        changes = [re.search(rf"^{name} .*\n↳ .*", each, re.MULTILINE) for each in recaps]
        changes = [each[0] for each in changes if each]
        moved = total(rf"{title}: \S+ → (−?\d+)", changes) - total(rf"{title}: (−?\d+)", changes)
        assert now == moved + (10 if system == "stakes" else 0)
    await table.assert_projections_match_the_log()


def total(pattern, texts):
    found = (re.search(pattern, text) for text in texts)
    return sum(int(each[1].replace("−", "-")) for each in found if each)


def last_words(actions):
    """By action, the public rolls that stand, read from the log with none of the product's help."""
    undone = set()
    for event in (event for action in actions for event in action.events):
        undone = undone.union(getattr(event, "undone", ())) - set(getattr(event, "restored", ()))
    rolls = {}
    for action in (each for each in actions if each.number > 0 and each.number not in undone):
        for event in action.events:
            kind = type(event).__name__
            if kind in ("RollMade", "RollRepeated"):
                rolls[action.number] = [*rolls.get(action.number, ()), event.roll]
            elif kind == "RollAdjusted" and event.number in rolls:
                rolls[event.number] = [event.roll]
            elif kind in ("ConflictAdjusted", "RerollVetoed"):
                rolls |= {a.number: [a.roll] * (not a.void) for a in event.conflict.attempts}
    return {number: own for number, own in rolls.items() if own}


@pytest.mark.parametrize(("system", "seed"), [("prison", 1), ("stakes", 1)])
async def test_the_views_agree_after_random_corrections(table, system, seed):
    await play(table, PRISON if system == "prison" else STAKES)
    async with table.logs() as (log,):
        await random_evenings(table, log, system, seed)
    corrections = await table.events("HistoryCorrected")
    assert any(each.restored for each in corrections) and await table.events("RollAdjusted")
    await assert_one_truth(table, system)


async def test_a_view_that_forgets_an_adjustment_is_caught(table, monkeypatch):
    await play(table, PRISON, "anya: /roll сила 🎲 25", "gm: /adjust 5 +10")
    await play(table, "gm: /session начало", "gm: /session начало")
    await assert_one_truth(table, "prison")
    monkeypatch.setattr(story, "standing_of", lambda action, _: standing.Standing(action))
    with pytest.raises(AssertionError):
        await assert_one_truth(table, "prison")
