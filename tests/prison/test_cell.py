"""A term in the карцер."""

from datetime import timedelta

import pytest

from domain.game.characters import Kill, Revive
from domain.game.deadlines import DeadlineStarted
from domain.game.undo import Undo
from domain.prison.offences import CellTermServed, ReleaseFromCell, SendToCell, SentToCell
from tests.corpus.tables import Kind, game_of
from tests.prison.yard import LOM, Yard
from tests.support.scenes import prison_scene
from tests.support.story import GM

DAY = timedelta(days=1)


def test_a_term_rings_once_with_no_warning_and_opens_no_door():
    yard = Yard()
    yard.do(SendToCell(LOM, term=DAY))
    yard.do(Kill(LOM))
    yard.do(Revive(LOM))
    (alarm,) = yard.wait(days=2)
    assert alarm.first(CellTermServed) and yard.sheet(LOM).in_cell
    assert not yard.world.deadlines and not yard.world.passed


def test_a_release_ends_the_term_and_its_undo_brings_it_back():
    yard = Yard()
    yard.do(SendToCell(LOM, term=DAY))
    yard.do(SendToCell(LOM, term=3 * DAY))
    release = yard.do(ReleaseFromCell(LOM))
    assert not yard.world.deadlines
    yard.do(Undo(release.number))
    assert [each.due for each in yard.world.deadlines.values()] == [3 * DAY]


@pytest.mark.parametrize(
    ("typed", "days", "reason"),
    [
        ("Лом на 3 суток", 3, ""),
        ("на сутки Лома", 1, ""),
        ("Лома 15 суток за мат", 15, "за мат"),
        ("Лом за драку на трое суток", 3, "за драку"),
        ("Лом 3 суток драка", 3, "драка"),
        ("Лом драка, 2 дня", 2, "драка"),
        ("Лом на неделю — пусть подумает", 7, "пусть подумает"),
        ("Лом 3 дня не работал", None, "3 дня не работал"),
        ("Лом день рождения отмечал", None, "день рождения отмечал"),
        ("Лом — на 3 суток", None, "на 3 суток"),
    ],
)
def test_a_term_is_told_from_a_reason(typed, days, reason):
    events = {type(each): each for each in game_of("prison").say(f"/cell {typed}", GM).events}
    assert events[SentToCell].reason == reason
    assert (events[DeadlineStarted].left.days if DeadlineStarted in events else None) == days


@pytest.mark.parametrize("typed", ["Лом 3", "Лом на 5 за мат", "Лом опоздал на час"])
def test_a_doubtful_term_is_asked_about(typed):
    assert game_of("prison").say(f"/cell {typed}", GM).kind is Kind.ASKED


async def test_the_end_of_a_term_offers_release_even_after_an_outage(table):
    gm = (await prison_scene(table)).gm
    await gm.say("/cell Лом на 3 суток")
    await gm.say("/time +3 суток")
    assert "пора выпускать" in await gm.tap("Да, промотать")
    await gm.tap("Добавить срок")
    await gm.tap("Сутки")
    table.clock.advance(2 * DAY.total_seconds())
    alarm = await table.wait(minutes=1)
    assert alarm.labels == ["Выпустить", "Добавить срок…"] and gm.user.id in alarm.card.mentions
    assert "выходит из карцера" in await gm.tap("Выпустить")
