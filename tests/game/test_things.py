"""Counting things and handing them over, on the pure rules."""

import random

import pytest

from domain.game.events import GM as GM_VIEW
from domain.game.events import PUBLIC, Action, Viewer
from domain.game.fold import Past, evolve
from domain.game.handover import HandOver, NotAllThere, ThingHandedOver
from domain.game.piles import STASH, Lot, NoSuchThing, NotEnough, WhichThing, pile_of
from domain.game.refusals import Refusal, TooMany
from domain.game.secrecy import CannotBeSecret, Reveal, Secretly
from domain.game.state import Thing
from domain.game.things import ChangeStash, ChangeThings, StashChanged, ThingGained, ThingLost
from domain.game.turn import Together
from domain.game.undo import HasDependants, Undo
from domain.game.visibility import view_action, view_game
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY, SHCHEGOL, Yard
from tests.support.story import GM

FORMS = {
    "сигарета": ("сигарета", "сигарету", "Сигареты", "сигарет"),
    "ржавый нож": ("ржавый нож", "ржавых ножа", "ржавых ножей"),
}


def with_old_things(*names, secret=False):
    """Лом's, as release 1.0 stored them."""
    yard = Yard()
    number = -1 if secret else yard.game.ledger.public_actions + 1
    events = tuple(ThingGained(LOM, name, secret) for name in names)
    yard.log.append(Action(number, yard.now, GM, 0, events))
    yard.game = evolve(yard.game, yard.log[-1])
    return yard


def things(yard, who, viewer=GM_VIEW):
    world = view_game(yard.system, yard.game, viewer).world
    return [(each.name, each.count) for each in world.characters[who].things]


def give(count, giver=LOM, receiver=SEDOY, name="сигарет"):
    return HandOver(giver, receiver, (Lot(name, count),))


@pytest.mark.parametrize(
    ("gained", "pile"),
    [
        (("5 сигарет", "сигарету", "Сигареты x2"), ("сигарета", 8)),
        (("2 ржавых ножа", "ржавый нож"), ("ржавый нож", 3)),
        (("5 пачек сигарет", "пачку сигарет"), ("пачка сигарет", 6)),
        (("спички", "3 спички"), ("спички", 4)),
        (("верёвка", "2 веревки"), ("верёвка", 3)),
        (("5 паек", "пайку"), ("пайка", 6)),
        (("шмурдяк", "2 шмурдяка"), ("шмурдяк", 3)),
    ],
)
def test_any_case_or_number_is_one_thing(gained, pile):
    yard = Yard()
    yard.do(ChangeThings(LOM, gained))
    assert things(yard, LOM) == [pile]


def test_different_things_stay_apart_and_a_name_that_fits_two_takes_neither():
    yard = Yard()
    yard.do(ChangeThings(LOM, ("банк", "банка", "ключ от двери", "ключ от сейфа", "дверь")))
    assert len(things(yard, LOM)) == 5
    assert isinstance(yard.refused(ChangeThings(LOM, lost=("ключ",))), WhichThing)


def test_an_old_entry_stays_until_that_thing_changes():
    yard = with_old_things("5 сигарет", "пайка", "пайка", "2 сигареты")
    yard.do(ChangeThings(LOM, lost=("пайку",)))
    assert things(yard, LOM) == [("5 сигарет", 1), ("пайка", 1), ("2 сигареты", 1)]
    assert yard.refused(give(8)) == NotEnough(LOM, "сигарета", 7)
    handed = yard.do(give(3))
    assert things(yard, LOM) == [("сигарета", 4), ("пайка", 1)]
    yard.do(Undo(handed.number))
    assert yard.world.characters[LOM].things[0] == Thing("5 сигарет")


def test_a_count_has_a_limit():
    yard = Yard()
    yard.do(ChangeThings(LOM, ("1000000 рублей",)))
    assert yard.refused(ChangeThings(LOM, ("рубль",))) == TooMany("count", 1_000_000)


def test_a_secret_hand_over_shows_each_side_only_its_own_count():
    yard = with_old_things("5 сигарет")
    yard.do(Secretly(ChangeThings(SEDOY, ("7 сигарет",))))
    before = view_game(yard.system, yard.game, PUBLIC)
    handed = yard.do(Secretly(give(2)), by=PLAYER[LOM])
    assert view_game(yard.system, yard.game, PUBLIC) == before
    assert view_action(yard.game, handed, Viewer(PLAYER[SHCHEGOL])) is None
    for member, own in ((PLAYER[LOM], LOM), (PLAYER[SEDOY], SEDOY)):
        (seen,) = view_action(yard.game, handed, Viewer(member)).events
        assert [each.holder for each in seen.recounts] == [own] and not seen.from_open
    assert yard.refused(give(4)) == NotAllThere(LOM)
    assert yard.refused(give(1, SEDOY, LOM)) == NoSuchThing(SEDOY, "сигарет")
    yard.do(Reveal(handed.number))
    assert things(yard, LOM) == [("сигарета", 3)]
    assert things(yard, SEDOY, PUBLIC) == [("сигарета", 2)]


def test_what_is_missing_can_be_written_off_with_no_word_of_it():
    yard = with_old_things("5 сигарет")
    yard.do(Secretly(give(2)))
    yard.do(ChangeThings(LOM, lost=("5 сигарет",)))
    assert things(yard, LOM) == []


def test_a_hand_over_shares_no_action_with_a_secret_of_one_side():
    yard = with_old_things("5 сигарет")
    both = Together((give(1), ChangeThings(LOM, ("нож",))))
    assert isinstance(yard.refused(Secretly(both)), CannotBeSecret)


def _random_command(yard, chance):
    lot = Lot(chance.choice(FORMS[chance.choice(list(FORMS))]), chance.randint(1, 4))
    one, other = chance.sample((LOM, SEDOY, KABAN, STASH), 2)
    number = chance.choice([action.number for action in yard.log[-8:]])
    secretly = Secretly if chance.random() < 0.4 else lambda command: command
    return chance.choice(
        (
            secretly(ChangeThings(one, (lot,))) if one else ChangeStash((lot,)),
            *[secretly(HandOver(one, other, (lot,)))] * 4,
            ChangeStash(lost=(lot,)),
            *[Undo(number)] * 2,
            Reveal(min(action.number for action in yard.log)),
        )
    )


def _made(yard, name):
    """By all that stands and is no hand-over."""
    kinds = (ThingGained, ThingLost, StashChanged)
    events = (e for action in yard.past.standing() for e in action.events if isinstance(e, kinds))
    old = {"5 сигарет": ("сигарета", 5), "ржавый нож": ("ржавый нож", 1)}
    changes = (
        (e.recount.name, e.recount.after - e.recount.before) if e.recount else old[e.name]
        for e in events
    )
    return sum(by for each, by in changes if each.lower()[:5] == name[:5])


@pytest.mark.parametrize("seed", range(6))
def test_random_play_with_undo_and_restore_never_makes_or_loses_a_thing(seed):
    yard, chance = with_old_things("5 сигарет", "ржавый нож", "ржавый нож"), random.Random(seed)
    first = yard.log[-1].number
    for _ in range(250):
        command = _random_command(yard, chance)
        if isinstance(command, Undo) and 0 <= command.number < first:
            continue
        if isinstance(outcome := yard.attempt(command), HasDependants):
            outcome = yard.attempt(Undo(command.number, len(outcome.dependants)))
        if isinstance(outcome, Refusal):
            continue
        for name in FORMS:
            held = [
                sum(pile_of(yard.world, who, name, secret).count for secret in (False, True))
                for who in (LOM, SEDOY, KABAN, STASH)
            ]
            assert min(held) >= 0 and sum(held) == _made(yard, name), command
    assert sum(action.first(ThingHandedOver) is not None for action in yard.log) > 10
    assert yard.past.fold() == yard.game
    public = filter(None, (view_action(yard.game, action, PUBLIC) for action in yard.log))
    from_public_log = Past(yard.system.new_game(), tuple(public)).fold().world
    assert from_public_log.characters == view_game(yard.system, yard.game, PUBLIC).world.characters
