"""Nothing that the group or another player can obtain holds a secret, or depends on one."""

import re
from dataclasses import dataclass

import pytest

from tests.chronicle.evenings import PRISON, STAKES, play
from tests.support.table import Table
from tgbot.engine.callbacks import Tap

SHARED_SECRETS = """
    anya aside: /secret note тайник маркерзаметки
    anya aside: /secret item +маркервещи
    anya aside: /secret roll к1000 маркеркубика 🎲 977
    anya aside: /secret note маркеротмены
    gm aside: /undo С4
"""
# The players then make someone of their own, and one of them takes a name that is waiting.
OFF_STAGE = """
    gm aside: /secret npc Стукач
    gm aside: /secret npc Опер x2
    gm aside: /secret npc Тихоня
    gm aside: /item Стукач +маркеркулис
    gm aside: /bio Стукач маркеркулис
    gm aside: /roll Стукач к100 🎲 50
    gm aside: /kill Опер-Б
"""
NEWCOMERS = """
    vera: /char Тихоня
    gm: /npc Опер x1
"""
OWN_MARKERS = ("маркерзаметки", "маркервещи", "маркеркубика", "🎲 977", "маркеротмены")
OWN_MARKERS += ("маркерброска", "маркерпоправки")
READINGS = """
    /party ; /waiting ; /timers ; /pad ; /fair ; /start ; /roll ; /item ; /secret ; /reveal
    /sheet {hero} ; /sheet {npc} ; /sheet {hero} №6 ; /sheet {npc} №6 ; /sheet {hero} С2
    /item {hero} ; /item {hero} -маркер ; /secret item {hero} -маркер ; /roll {npc}
    /history ; /history 1 ; /history {hero} ; /history {npc} ; /history С1 ; /history маркер
    /history заметки ; /history вещи ; /history броски ; /history отмены ; /history криты
    /replay ; /replay 6 ; /replay С1 ; /replay маркер ; /stats ; /stats {hero} ; /stats {npc}
    /sheet Стукач ; /sheet Стукая ; /sheet ; /history Стукач ; /char Тихоня ; /claim ; /party 2
    /export html ; /export bbcode ; /export json
"""
# What a GM may type in the group, where the answer is as public as any other.
GM_READINGS = """
    /undo ; /adjust ; /reveal ; /session итоги ; /check {npc}
    /check Стукач ; /kill ; /retire ; /retire Стукая ; /reveal Стукая ; /npc Шнырь как Стукач
"""


@dataclass
class Plot:
    hero: str
    npc: str
    opening: str
    hidden_npc: str
    other_hidden_npc: str  # The same to look at, with other numbers.
    secrets: str  # С6 is the secret roll.
    in_the_open: str
    readings: str
    own_markers: tuple[str, ...] = ()
    npc_markers: tuple[str, ...] = ()
    pick: str = ""
    other_pick: str = ""

    def lines(self, readings):
        filled = readings.format(hero=self.hero, npc=self.npc)
        return [line.strip() for line in re.split("[;\n]", filled) if line.strip()]


PLOTS = {
    "prison": Plot(
        hero="Лом",
        npc="Кум",
        opening=PRISON,
        hidden_npc="gm aside: /npc Кум, работяга, сил 37, прон 37, авторитет 2",
        other_hidden_npc="gm aside: /npc Кум, работяга",
        secrets="""
            anya aside: /secret roll сила маркерброска 🎲 3
            gm aside: /adjust С6 +10 маркерпоправки
            gm aside: /secret weapon Лом маркероружия
        """,
        in_the_open="""
            gm: /roll Кум сила 🎲 70
            gm: /versus Кум сила Кабан сила 🎲 80 20
            gm: /wound Кум
            gm: /check Кум Седой сила
            gm: /fight Лом Седой Кум
        """,
        readings="/history оружие ; /history авторитет ; /versus {npc} ; /influence {npc}",
        own_markers=("маркероружия",),
        npc_markers=("+37",),
        pick="anya: [Сбежать]",
        other_pick="anya: [Ждать]",
    ),
    "stakes": Plot(
        hero="Берта",
        npc="Барон",
        opening=STAKES,
        hidden_npc="gm aside: /npc Барон ¶ класс: маркеркласса 3 ¶ навыки: маркернавыка 2 ¶ жс: 37",
        other_hidden_npc="gm aside: /npc Барон ¶ класс: вор 2 ¶ навыки: бег 1",
        secrets="""
            anya aside: /secret stake большая маркерброска 🎲 3
            anya aside: [Класс] 🎲 4
            gm aside: /adjust С6 +10 маркерпоправки
        """,
        in_the_open="""
            gm: /stake Барон большая кусает 🎲 10
            gm: [Класс] 🎲 11
            gm: /vitality Барон -1
            gm: /check Барон Рик малая
            anya: /stake малая бегу 🎲 12
        """,
        readings="/history черты ; /history перебросы ; /stake {npc} ; /reroll {hero} ; /trait",
        npc_markers=("маркеркласса", "маркернавыка", "/37"),
    ),
}


@pytest.fixture(params=PLOTS)
def plot(request):
    return PLOTS[request.param]


async def play_with_secrets(table, plot):
    scripts = (plot.opening, plot.hidden_npc, SHARED_SECRETS, plot.secrets, OFF_STAGE)
    await play(table, *scripts, NEWCOMERS, plot.in_the_open, plot.pick)


def contents(message):
    """Its text, its file, and its buttons less their random keys."""
    file = message.document.content.decode() if message.document else ""
    buttons = (button for row in message.buttons for button in row)
    return "\n".join((message.text, *(f"[{b.label}] {line_of(b)}" for b in buttons), file))


def line_of(button):
    return Tap.unpack(button.data).line if button.data.startswith(Tap.__prefix__) else ""


async def obtained(table, plot):
    """What the group shows, and all that Боря gets by asking and by tapping every button."""
    outsider, seen = table.borya, []
    chats = (outsider.chat, outsider.private.chat)

    def keep(messages, popup=""):
        theirs = [message for message in messages if message.from_bot and message.chat in chats]
        theirs.sort(key=lambda message: (message.chat.id, message.id))
        seen.extend((*map(contents, theirs), popup))

    keep([message for chat in chats for message in chat.messages])
    cards = outsider.chat.messages
    for reader in (outsider, outsider.private, table.gm):
        extra = GM_READINGS if reader is table.gm else plot.readings
        for line in plot.lines(READINGS + extra):
            keep((await reader.say(line)).messages)
    for card in cards:
        for button in (button for row in card.buttons for button in row):
            answer = await outsider.press(card, button)
            keep(answer.messages, answer.popup)
    keep((await table.gm.private.say("/session конец")).messages)
    return seen


async def test_others_obtain_the_same_from_a_game_with_secrets_as_without(table, plot, tmp_path):
    await play_with_secrets(table, plot)
    seen = await obtained(table, plot)
    assert sum("<html" in text for text in seen) == 3
    for marker in (*OWN_MARKERS, *plot.own_markers, *plot.npc_markers, "маркеркулис", "Опер-Б"):
        assert [text for text in seen if marker in text] == []

    # A marker cannot catch a count, a gap or a missing button. A game with no secrets can.
    async with Table(f"sqlite:///{tmp_path / 'twin.db'}", tmp_path / "twin") as twin:
        await play(twin, plot.opening, plot.other_hidden_npc, NEWCOMERS)
        await play(twin, plot.in_the_open, plot.other_pick)
        assert seen == await obtained(twin, plot)


async def test_a_secret_handled_in_the_group_opens_only_for_its_owner_and_the_gm(table, plot):
    await play_with_secrets(table, plot)
    await table.anya.say("/secret roll к1000", dice=[977])
    assert "🎲 977" in (await table.anya.tap("Подсмотреть")).popup
    assert "🎲 977" in (await table.gm.tap("Подсмотреть")).popup
    assert (await table.borya.tap("Подсмотреть")).popup == "Это не ваша тайна."
    for line in plot.lines("/adjust С6 ; /adjust С6 +5 ; /undo С4 ; /undo С6 ; /undo С2 ; /undo 2"):
        await table.gm.say(line)
    assert "маркер" not in table.transcript()
    assert "🎲 977" not in table.transcript()


async def test_a_secret_is_read_by_its_owner_and_the_gm_and_once_revealed_by_all(table, plot):
    await play_with_secrets(table, plot)
    own = (*OWN_MARKERS, *plot.own_markers)
    for reader, markers in ((table.anya, own), (table.gm, (*own, *plot.npc_markers))):
        page = await reader.private.say("/history 1")
        read = page.text
        while "Позже ▶" in page.labels:
            read += (page := await reader.private.tap("Позже")).text
        chronicle = contents((await reader.private.say("/export bbcode")).card)
        for marker in (*OWN_MARKERS, *plot.own_markers, *plot.npc_markers):
            assert (marker in read) == (marker in chronicle) == (marker in markers), marker
        assert "маркервещи" in await reader.private.say(f"/sheet {plot.hero}")
        assert "маркерзаметки" in await reader.private.say("/history тайник")

    numbers = ("С1", "С2", "С3", "С6", *["С8"] * bool(plot.own_markers))
    for secret in (*numbers, plot.npc):
        await table.gm.private.say(f"/reveal {secret}")
    found = (await table.borya.say("/history маркер")).text
    found += (await table.borya.say(f"/sheet {plot.npc}")).text
    chronicle = contents((await table.borya.say("/export html")).card)
    revealed = ("маркерзаметки", "маркервещи", "маркеркубика", "маркерброска", *plot.own_markers)
    for marker in (*revealed, *plot.npc_markers):
        assert marker in found
        assert marker in chronicle
    assert "маркеротмены" not in found + chronicle
