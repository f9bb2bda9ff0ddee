"""Events stay readable, and keep their stored shape, as their classes change."""

import json
from dataclasses import replace

import pytest

from domain.game.catalogue import event_types
from domain.game.events import Action, Event
from domain.game.roll import Roll
from domain.game.rolls import RollMade
from domain.prison.system import PRISON, PrisonSystem
from domain.stakes.system import STAKES
from eventstore.codec import Codec, Stored, as_seen, dump_event
from eventstore.errors import UnknownEvent
from eventstore.projections import history_row
from tests.support.story import START


class Paid(Event):
    """Version 1 counted `roubles`, and version 2 named no payer."""

    version = 3
    upcasters = {  # noqa: RUF012 - declared a ClassVar by the base
        1: lambda old: {"kopecks": old["roubles"] * 100},
        2: lambda old: old | {"payer": "казна"},
    }

    kopecks: int | None
    payer: str


class LuckyRollMade(RollMade):
    luck: int = 0


class Market(PrisonSystem):
    events = (Paid, LuckyRollMade)
    searched_fields = PrisonSystem.searched_fields | {"payer"}


def store(event):
    return Stored(type(event).__name__, event.version, dump_event(event))


CODEC = Codec(Market())
OLD = Stored("Paid", 1, '{"roubles": 3}')


@pytest.mark.parametrize(
    "stored", [OLD, Stored("Paid", 2, '{"kopecks": 300}'), store(Paid(300, "казна"))]
)
def test_an_old_version_is_read_through_every_later_one(stored):
    assert CODEC.load_event(*stored) == Paid(300, "казна")


@pytest.mark.parametrize(
    ("version", "data"),
    [(0, OLD.data), (4, store(Paid(1, "")).data), (1, "{}"), (1, '{"roubles": null}'), (2, "[")],
)
def test_an_unknown_version_or_damaged_fields_are_refused(version, data):
    with pytest.raises(UnknownEvent, match=f"Paid v{version}"):
        CODEC.load_event("Paid", version, data)


def test_an_old_version_is_shown_as_stored_unless_it_has_something_to_hide():
    event = CODEC.load_event(*OLD)
    assert as_seen(OLD, event, event) == OLD
    veiled = replace(event, kopecks=None)
    assert CODEC.load_event(*as_seen(OLD, event, veiled)) == veiled


def test_a_field_from_a_later_release_is_not_shown_in_public():
    stored = Stored("RollMade", 1, '{"roll": {"total": 5, "hidden_bonus": 3}, "whisper": "тайна"}')
    event = CODEC.load_event(*stored)
    assert json.loads(as_seen(stored, event, event).data) == {"roll": {"total": 5}}


@pytest.mark.parametrize("event", [RollMade(Roll()), LuckyRollMade(Roll(), luck=2)])
def test_an_event_and_the_one_that_extends_it_are_both_read(event):
    assert CODEC.load_event(*store(event)) == event


@pytest.mark.parametrize("system", [PRISON, STAKES], ids=lambda system: system.key)
def test_a_base_is_never_read(system):
    assert not [name for name in event_types(system) if name.endswith(("Event", "Step"))]
    with pytest.raises(UnknownEvent):
        Codec(system).load_event("RollEvent", 1, '{"roll": {}}')


@pytest.mark.parametrize(("system", "found"), [(Market(), True), (PRISON, False)])
def test_history_searches_the_fields_that_the_system_names(system, found):
    action = Action(1, START, 1, 0, (Paid(1, "Меняла"),))
    assert ("меняла" in history_row("game", system, 1, action, system.new_game())["terms"]) == found
