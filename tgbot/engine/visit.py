"""One input's stay at a game: it loads, decides and renders, and gathers one write."""

from contextlib import AsyncExitStack
from dataclasses import replace

from domain.game.decider import decide
from domain.game.refusals import Refusal
from domain.game.turn import Actor, Command
from eventstore import games, people
from eventstore.games import GameRecord
from eventstore.people import Person
from eventstore.writes import Write
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.news import News
from tgbot.engine.outgoing import Outgoing
from tgbot.engine.services import Services
from tgbot.game.call import Sender
from tgbot.game.catalogue import AnyPresenter
from tgbot.transport.letters import Menu

# Only a supergroup's messages have links, and its id is below this.
_SUPERGROUPS_BELOW = -(10**12)


class Visit(AsyncExitStack):
    """Holds the game's lock until it is closed."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.generation = services.tables.generation
        self.write = Write()
        self.out = Outgoing()
        self.table: LoadedGame | None = None
        self.posts_shown: dict[str, str] = {}
        # What the engine must do about its caches once the write is committed.
        self.holds_table = True
        self.chat_changed = False
        self.caches_stale = False
        self.recordings_changed = False

    async def enter(self, game_id: str | None) -> None:
        if game_id:
            await self.enter_async_context(self.services.tables.lock(game_id))
            self.table = await self.services.tables.load(game_id)

    async def let_go(self) -> None:
        """Unlock the game for a long read, unless this visit has changed something in it."""
        if not self.write.steps:
            self.holds_table = False
            await self.aclose()

    @property
    def seated(self) -> LoadedGame:
        assert self.table is not None
        return self.table

    @property
    def record(self) -> GameRecord | None:
        return self.table.record if self.table else None

    @property
    def is_recorded(self) -> bool:
        return (self.out.chat, self.out.scene) in self.services.sieve.recorded_scenes

    def enrol(self, sender: Sender) -> int:
        """The person's member id, new if this game has not met them."""
        table = self.seated
        known = table.person(sender.user_id)
        member = known.member if known else max(table.people, default=0) + 1
        person = Person(member, sender.user_id, sender.name, sender.username)
        if person != known:
            people.enrol(self.write, table.record.id, person)
            self.table = replace(table, people={**table.people, member: person})
        return member

    async def perform(
        self, command: Command, by: Actor, message: int = 0, *, pressed: bool = False
    ) -> Refusal | None:
        """Decide, append and announce. `message` is the one that was typed, or tapped on."""
        assert self.holds_table
        table, system = self.seated, self.seated.presenter.system
        back_to = command.looks_back_to
        past = None if back_to is None else await table.log.past(back_to)
        before, dice = table.head.game, self.services.dice(table.seeds)
        decision = decide(system, before, command, by, dice, self.services.clock.now(), past)
        if isinstance(decision, Refusal):
            return decision
        action = decision.action
        if message and self.out.chat < _SUPERGROUPS_BELOW and not action.secret:
            action = replace(action, message=message)
        head = table.log.append(self.write, table.head, action, decision.game)
        if dice.seeds != table.seeds:
            games.keep_seeds(self.write, table.record.id, dice.seeds)
        self.table = replace(table, head=head, seeds=dice.seeds)

        earlier = past.actions if past else ()
        news = News(self.table, before, action, earlier, self.posts_shown, pressed)
        news.announce(self.out)
        if pressed:
            self.out.pop(news.popup())
        if due := system.follow_up(decision.game.world):
            await self.perform(due, by, message)
        return None

    def forget_cached(self) -> None:
        self.caches_stale = self.recordings_changed = True

    def announce_menu(self, presenter: AnyPresenter | None) -> None:
        verbs = self.services.catalogue.menu(presenter)
        commands = tuple((verb.name, verb.summary) for verb in verbs)
        self.out.letters.append(Menu(self.out.chat, commands))
