"""Getting a character out of a plight, as an old card offered: that plight, and no later one."""

from domain.game.deadlines import DeadlineStarted
from domain.game.events import Event
from domain.game.refusals import Refusal
from domain.game.turn import Command, Turn
from domain.prison.body import Peril
from domain.prison.cold import Shelter
from domain.prison.health import CallDoctor
from domain.prison.holds import HoldTaken, LetGo
from domain.prison.offences import ReleaseFromCell, SentToCell
from domain.prison.state import Prison

Relief = CallDoctor | Shelter | ReleaseFromCell | LetGo


class PlightIsNew(Refusal): ...


class AsOffered(Command):
    after: int  # The number of the last action when the offer was made.
    relief: Relief

    @property
    def looks_back_to(self) -> int:
        return self.after

    def decide(self, turn: Turn[Prison]) -> None:
        if self.relief.gm_only:
            turn.require_gm()
        later = (action for action in turn.past.standing() if action.number > self.after)
        if any(_begins(event, self.relief) for action in later for event in action.events):
            raise PlightIsNew
        self.relief.decide(turn)


def _begins(event: Event, relief: Relief) -> bool:
    """Whether the event starts the plight that the relief would end."""
    match event, relief:
        case DeadlineStarted(deadline=deadline), CallDoctor(characters=characters):
            return deadline.kind == Peril.BLEEDING and deadline.character in characters
        case DeadlineStarted(deadline=deadline), Shelter(characters=characters):
            return deadline.kind == Peril.FREEZING and deadline.character in characters
        case SentToCell(character=locked_up), ReleaseFromCell(character=character):
            return locked_up == character
        case HoldTaken(holder=grappler), LetGo(holder=holder):
            return grappler == holder
    return False
