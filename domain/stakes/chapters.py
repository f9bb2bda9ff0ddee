"""Chapters, which refill the pools, and the main plot, which locks the classes."""

from collections.abc import Iterable
from dataclasses import replace

from domain.game import limits
from domain.game.events import Event
from domain.game.refusals import Refusal
from domain.game.requests import SkipAnswers
from domain.game.state import World
from domain.game.turn import GmCommand, Turn, require_length
from domain.stakes.conflicts import lapses
from domain.stakes.state import Campaign


class ChapterStarted(Event):
    number: int
    title: str = ""

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        campaign = replace(
            world.system, chapter=self.number, chapter_title=self.title, spends=(), conflicts={}
        )
        return replace(world, system=campaign)

    def changes(self) -> Iterable[str]:
        return (f"chapter:{self.number}",)

    def needs(self) -> Iterable[str]:
        return (f"chapter:{self.number - 1}",)


class PlotStarted(Event):
    title: str = ""

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        return replace(world, system=replace(world.system, plot_started=True))

    def changes(self) -> Iterable[str]:
        return ("plot",)


class PlotUnderWay(Refusal): ...


class StartChapter(GmCommand):
    title: str = ""
    closes_requests: bool = False

    def decide(self, turn: Turn[Campaign]) -> None:
        require_length("name", self.title, limits.NAME)
        number = next_chapter(turn.world, self.title)
        turn.emit(ChapterStarted(number, self.title), *lapses(turn.state, lambda conflict: True))
        for request in tuple(turn.world.requests) if self.closes_requests else ():
            SkipAnswers(request).decide(turn)


def next_chapter(world: World[Campaign], title: str) -> int:
    """A game begins in chapter 1, so a title given before any roll is that chapter's."""
    campaign = world.system
    played = any(character.has_rolled for character in world.characters.values())
    unnamed_first = campaign.chapter == 1 and not campaign.chapter_title
    return 1 if title and unnamed_first and not played else campaign.chapter + 1


class StartPlot(GmCommand):
    title: str = ""

    def decide(self, turn: Turn[Campaign]) -> None:
        require_length("reason", self.title, limits.REASON)
        if turn.state.plot_started:
            raise PlotUnderWay
        turn.emit(PlotStarted(self.title))
