"""Checking a log's dice against their secrets, and its sums against their terms."""

from dataclasses import dataclass, field

from domain.dice.play.rolls import follows_from_its_dice
from domain.dice.refusals import DiceRefusal
from domain.game.dice import commitment_of, face_of
from domain.game.events import Event
from domain.game.fairness import DiceCommitted, DiceRevealed
from domain.game.roll import Die, Roll
from domain.game.rolls import RollEvent, RollMade, RollRevealed
from tgbot.chronicle.importing.reader import BadLog, Read

_MOST_SIDES = 1000


@dataclass
class _Series:
    """The dice cast under one commitment, each as its line, sides and face."""

    commitment: str
    dice: list[tuple[int, int, int]] = field(default_factory=list)


class DiceAudit:
    """Give it every action in turn. It raises `BadLog` at the first that cannot be true."""

    def __init__(self) -> None:
        self.checked = 0
        self.uncheckable = 0  # Their secret was replaced unrevealed, as an import does.
        self._open: dict[bool, _Series] = {}  # By whether the rolls are secret.
        self._known: set[tuple[int, int, int]] = set()

    @property
    def pending(self) -> int:
        """Their secret is still live."""
        return sum(len(series.dice) for series in self._open.values())

    def take(self, read: Read) -> None:
        for line, event in zip(read.lines, read.entry.action.events, strict=True):
            self._take(line, event)

    def _take(self, line: int, event: Event) -> None:
        match event:
            case DiceCommitted():
                self.uncheckable += self.pending
                self._open = {False: _Series(event.public), True: _Series(event.secret)}
            case DiceRevealed():
                self._reveal(line, event)
            case RollEvent():
                if isinstance(event, RollMade):
                    self._cast(line, event)
                # A public log holds no secret roll for a revealed one to be compared with.
                self._cite(line, event.roll, new=isinstance(event, RollMade | RollRevealed))
                _check_total(line, event.roll)

    def _cast(self, line: int, event: RollMade) -> None:
        series = self._open.get(event.secret)
        if series is None:
            raise BadLog(line, "кубик брошен без объявленного отпечатка")
        for die in event.roll.dice:
            if die.index != (expected := len(series.dice) + 1):
                cause = "бросок пропущен или повторён"
                raise BadLog(line, f"кубик идёт под номером {die.index} вместо {expected}: {cause}")
            series.dice.append((line, die.sides, die.face))

    def _cite(self, line: int, roll: Roll, *, new: bool) -> None:
        if not (roll.dice or roll.formula) or not all(
            1 <= d.face <= d.sides <= _MOST_SIDES for d in roll.dice
        ):
            raise BadLog(line, "такой грани у кубика не бывает")
        if new:
            self._known.update(map(_identity, roll.dice))
        elif not self._known.issuperset(map(_identity, roll.dice)):
            raise BadLog(line, "поправка ссылается на кубик, который так не выпадал")

    def _reveal(self, line: int, event: DiceRevealed) -> None:
        series = self._open.pop(event.secret, None)
        if not series or not series.commitment == event.commitment == commitment_of(event.seed):
            raise BadLog(line, "раскрытый секрет не отвечает объявленному отпечатку")
        for index, (cast_at, sides, face) in enumerate(series.dice, start=1):
            if face != (true := face_of(event.seed, index, sides)):
                raise BadLog(cast_at, f"на кубике {face}, а по раскрытому секрету выходит {true}")
        self.checked += len(series.dice)


def _identity(die: Die) -> tuple[int, int, int]:
    return die.index, die.sides, die.face


def _check_formula(line: int, roll: Roll) -> None:
    try:
        if roll != roll.veiled() and not follows_from_its_dice(roll):
            raise BadLog(line, "итог броска не тот, что выходит из его записи и кубиков")
    except DiceRefusal:
        raise BadLog(line, "кубики не подходят к записи броска") from None


def _check_total(line: int, roll: Roll) -> None:
    if roll.formula:
        _check_formula(line, roll)
        return
    total = roll.bonus + sum(-die.face if die.subtracted else die.face for die in roll.dice)
    veiled = roll.total is None and not roll.terms
    if roll.total != total and not veiled:
        raise BadLog(line, f"итог броска {roll.total}, а из кубиков и поправок выходит {total}")
