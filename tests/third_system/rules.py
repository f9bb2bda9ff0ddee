"""A whole rule system in one file: a d100 over 50 wins a coin. It would be `domain/coins/`."""

from dataclasses import field, replace

from domain.game.adjust import replace_action
from domain.game.characters import Role, open_sheet
from domain.game.events import SheetEvent
from domain.game.refusals import Refusal
from domain.game.requests import RequestAnswered, awaiting, request_rolls
from domain.game.roll import Roll, Verdict
from domain.game.rolls import roll_d100, rolls_of
from domain.game.system import HouseRule, System
from domain.game.turn import Command, GmCommand
from domain.game.value import Value, put

TOSS = Roll(trait="toss", threshold=51)


class Purses(Value):
    coins: dict[int, int] = field(default_factory=dict)


class CoinsChanged(SheetEvent):
    before: int
    after: int

    def apply(self, world):
        return replace(world, system=Purses(put(world.system.coins, self.character, self.after)))

    def changes(self):
        return (f"coins:{self.character}",)


class EmptyPurse(Refusal):
    character: int


class Enter(Command):
    name: str
    role: Role

    def decide(self, turn):
        open_sheet(turn, self.name, self.role)


class Toss(Command):
    character: int
    request: int | None = None

    def decide(self, turn):
        turn.controlled(self.character)
        if self.request:
            awaiting(turn, self.request, self.character)
        roll = roll_d100(turn, replace(TOSS, character=self.character), _judge)
        if roll.verdict is Verdict.SUCCESS:
            _add_coins(turn, self.character, turn.house_rule("prize"))
        if self.request:
            turn.emit(RequestAnswered(self.character, self.request, roll))


class RequestToss(GmCommand):
    characters: tuple[int, ...]

    def decide(self, turn):
        request_rolls(turn, self.characters, TOSS)


class Pay(Command):
    character: int

    def decide(self, turn):
        if not turn.state.coins.get(turn.controlled(self.character).id):
            raise EmptyPurse(self.character)
        _add_coins(turn, self.character, -1)


def _judge(face, total):
    return Verdict.SUCCESS if total >= TOSS.threshold else Verdict.FAILURE


def _add_coins(turn, character, amount):
    before = turn.state.coins.get(character, 0)
    turn.emit(CoinsChanged(character, before, before + amount))


class Coins(System[Purses]):
    key = "coins"
    events = (CoinsChanged,)
    house_rules = {"prize": HouseRule(1, 1, 3)}  # noqa: RUF012 - declared a ClassVar by the base
    state_type = Purses

    def redact(self, world, viewer):
        coins = world.system.coins
        return Purses({who: coins[who] for who in coins if not world.characters[who].hidden})

    def adjust(self, turn, action, index, term, along):
        answered = action.first(RequestAnswered)
        replace_action(turn, action, index, term, along)
        Toss(rolls_of(action)[index].character, answered and answered.request).decide(turn)


COINS = Coins()
