"""What cards are drawn from: a game as one viewer may know it, and the people at it."""

from collections.abc import Mapping
from dataclasses import field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic
from zoneinfo import ZoneInfo

from domain.game.events import Action, Viewer
from domain.game.state import Game, Ledger, S, World
from domain.game.value import Value
from domain.game.visibility import Sight, view_game
from eventstore.people import Person
from tgbot import markup
from tgbot.game.glossary import Glossary

if TYPE_CHECKING:
    from tgbot.game.presenter import Presenter


class Stage(Value, Generic[S]):
    """Made by `stage_for` and `Stages` alone, so that `game` is always redacted."""

    presenter: "Presenter[S]"
    game: Game[S]
    viewer: Viewer
    people: Mapping[int, Person]
    now: datetime
    posts: Mapping[str, str] = field(default_factory=dict)  # Texts by id, where they are shown.

    @property
    def world(self) -> World[S]:
        return self.game.world

    @property
    def ledger(self) -> Ledger:
        return self.game.ledger

    @property
    def state(self) -> S:
        return self.game.world.system

    @property
    def glossary(self) -> Glossary:
        return self.presenter.glossary

    def house_rule(self, key: str) -> int:
        return self.presenter.system.house_rule(self.world, key)

    def veiled(self, character: int) -> bool:
        """Whether this character's numbers are missing from the view."""
        return self.game.character(character).hidden and not self.viewer.gm

    def name(self, character: int) -> str:
        return self.game.character(character).name

    def title(self, character: int) -> str:
        return markup.bold(self.name(character))

    def mention(self, character: int) -> str:
        """The character's name, notifying its player."""
        return self.mention_member(self.game.character(character).owner, self.name(character))

    def member_name(self, member: int | None) -> str:
        person = self.people.get(member or 0)
        return person.name if person and person.name else f"участник {member}"

    def mention_member(self, member: int | None, text: str) -> str:
        person = self.people.get(member or 0)
        return markup.mention(person.user_id, text) if person and person.user_id else text

    def mention_gms(self) -> str:
        return ", ".join(self.mention_member(gm, self.member_name(gm)) for gm in self.ledger.gms)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.ledger.time_zone))


def stage_for(
    presenter: "Presenter[S]",
    game: Game[S],
    viewer: Viewer,
    people: Mapping[int, Person],
    now: datetime,
    posts: Mapping[str, str] | None = None,
) -> Stage[S]:
    seen = view_game(presenter.system, game, viewer)
    return Stage(presenter.for_game(game.world), seen, viewer, people, now, posts or {})


class Stages(Generic[S]):
    """One viewer's stages through a log, each at the cost of what has changed since the last."""

    def __init__(self, presenter: "Presenter[S]", viewer: Viewer) -> None:
        self._presenter, self._viewer = presenter, viewer
        self._last: Sight[S] | None = None

    def at(self, game: Game[S], now: datetime) -> Stage[S]:
        """With no people: a file that is passed around cannot forget anyone."""
        return self.among({}, game, now, {})

    def among(
        self, people: Mapping[int, Person], game: Game[S], now: datetime, posts: Mapping[str, str]
    ) -> Stage[S]:
        presenter, viewer = self._presenter, self._viewer
        if not self._last or self._last.whole is not game:
            self._last = Sight(game, view_game(presenter.system, game, viewer, self._last))
        return Stage(presenter.for_game(game.world), self._last.seen, viewer, people, now, posts)


class Report(Value, Generic[S]):
    """An action that has just happened, with the table before and after it, for one viewer."""

    action: Action
    before: Stage[S]
    after: Stage[S]
    corrected: tuple[Action, ...] = ()  # What it undid or restored.
    pressed: bool = False  # A tap gets a pop-up; a typed command sees only new messages.


AnyStage = Stage[Any]
