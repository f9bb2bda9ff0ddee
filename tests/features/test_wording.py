"""Nothing that the rules can produce is left without words."""

from dataclasses import MISSING, fields, is_dataclass
from datetime import datetime, timedelta
from enum import Enum
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pytest

from domain.challenges import Challenge
from domain.game.catalogue import event_types
from domain.game.characters import CharacterCreated
from domain.game.events import GM, Action
from domain.game.fold import evolve
from domain.game.refusals import Refusal
from domain.game.rolls import rolls_of
from domain.own.checks import Check as OwnCheck
from domain.own.rolling import Attempt as OwnAttempt
from domain.own.system import OWN
from domain.prison.checks import Check
from domain.prison.rolling import Attempt
from domain.prison.state import Stat
from tests.own.station import RICK, Station
from tests.prison.yard import LOM, Yard
from tests.stakes.party import CLASS, Party
from tests.support.story import START, Story
from tgbot import systems  # noqa: F401 - registers every wording
from tgbot.game.stage import stage_for
from tgbot.game.telling import explain, tell
from tgbot.systems import PRESENTERS

PLAIN_SAMPLES = {
    int: 1,
    bool: False,
    str: "слово",
    timedelta: timedelta(minutes=5),
    datetime: START,
}
# Told by another event of their action, or only when they hold more than a sample does.
WORDLESS = {
    *("HistoryCorrected", "NumbersVeiled", "PostRecorded", "RequestAnswered"),
    *("DuePutOff", "DueReminded", "AbsenceLapsed"),
    *("ChallengeAccepted", "MovePicked", "PicksReopened", "RoundOpened", "UntilWoundOrdered"),
    *("ConflictAdjusted", "ConflictOpened", "RerollSpent", "SpendRevealed"),
    *("RulesChosen", "TollTaken"),
}


def sample(kind, given):
    """A value of the type. `given` has those for the fields in which not just any will do."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return sample(next(part for part in parts if part is not NoneType), given)
    if origin is tuple:
        return tuple(sample(part, given) for part in parts if part is not ...)
    if origin:
        return {sample(parts[0], given): sample(parts[1], given)}
    if issubclass(kind, Enum):
        return next(iter(kind))
    if not is_dataclass(kind):
        return PLAIN_SAMPLES[kind]
    hints = get_type_hints(kind)
    needed = (f.name for f in fields(kind) if f.default is f.default_factory is MISSING)
    return kind(**{n: given[n] if n in given else sample(hints[n], given) for n in needed})


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def stage_of(presenter):
    making = Action(2, START, 1, 0, (CharacterCreated(1, "Берта"),))
    return stage_for(presenter, evolve(Story(presenter.system).game, making), GM, {}, START)


def test_every_refusal_has_a_wording():
    unworded = explain.dispatch(Refusal)
    raised = {kind for kind in descendants(Refusal) if not kind.__subclasses__()}
    assert [kind for kind in raised if explain.dispatch(kind) is unworded] == []


def lifelike_fields(presenter):
    """Rolls and conflicts have rules of their own, so these come from play."""
    if presenter.system is OWN:
        station = Station().with_cast()
        (roll,) = rolls_of(station.do(OwnCheck(RICK, OwnAttempt("проверка"))))
        challenge = Challenge(1, 0, 1, 1, (roll, roll))
        return {"roll": roll, "challenge": challenge, "rules": station.state.rules}
    yard, party = Yard(), Party()
    check = yard.do(Check(LOM, Attempt(Stat.STRENGTH)))
    conflict = party.reroll(party.bet(1), CLASS)
    roll = rolls_of(check)[0] if presenter.system is yard.system else conflict.last.roll
    return {"roll": roll, "conflict": conflict, "rule": next(iter(presenter.house_rules))}


@pytest.mark.parametrize("presenter", PRESENTERS, ids=lambda each: each.system.key)
def test_every_event_is_told_in_words_unless_another_speaks_for_it(presenter):
    stage, given = stage_of(presenter), lifelike_fields(presenter)
    kinds = event_types(presenter.system)
    if not presenter.house_rules:
        del kinds["HouseRuleChanged"]
    silent = {name for name, kind in kinds.items() if not tell(sample(kind, given), stage)}
    assert silent - WORDLESS == set()
