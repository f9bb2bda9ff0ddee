"""Every command that the bot knows, shared or a system's own."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from eventstore.games import GameRecord
from tgbot.game.presenter import Presenter
from tgbot.game.synonyms import SYNONYMS
from tgbot.game.verbs import Verb
from tgbot.parsing.invocation import CommandNames
from tgbot.parsing.vocabulary import Vocabulary

AnyPresenter = Presenter[Any]

_PRESENTERS_KEPT = 500
_PRIVATE_MENU = (
    "start",
    "secret",
    "roll",
    "sheet",
    "note",
    "notes",
    "whisper",
    "history",
    "npc",
    "reveal",
    "games",
    "help",
)
_MENU_WITHOUT_A_GAME = ("start", "newgame", "roll", "rules", "help")


class Catalogue:
    def __init__(self, shared: Iterable[Verb], presenters: Iterable[AnyPresenter]) -> None:
        self.shared = tuple(shared)
        self.presenters = {presenter.system.key: presenter for presenter in presenters}
        self.system_names = Vocabulary({key: each.names for key, each in self.presenters.items()})
        self._named = lru_cache(_PRESENTERS_KEPT)(self._index)
        self.typed_names = lru_cache(_PRESENTERS_KEPT)(self._typed_names)

    def verbs(self, presenter: AnyPresenter | None) -> tuple[Verb, ...]:
        """A system's verb takes the place of a shared one with its name, unless it `yields`."""
        own = presenter.verbs if presenter else ()
        own = tuple(verb for verb in map(self._with_free_names, own) if verb.names)
        taken = {verb.name for verb in own}
        return own + tuple(verb for verb in self.shared if verb.name not in taken)

    def menu(self, presenter: AnyPresenter | None) -> list[Verb]:
        if presenter is None:
            return [self._named(None)[name] for name in _MENU_WITHOUT_A_GAME]
        return [verb for verb in self.verbs(presenter) if verb.everyday]

    def common_menu(self, systems: Iterable[str]) -> list[tuple[str, str]]:
        """Names and summaries for a forum with games of these systems, in the books' words."""
        keys = set(systems)
        played = [each for key, each in self.presenters.items() if key in keys]
        menu: dict[str, str] = {}
        for presenter in played:
            for verb in self.menu(presenter):
                alike = [self.find(verb.name, each) for each in played]
                summary = verb.summary if all(alike) else f"{presenter.title}: {verb.summary}"
                if len(set(alike)) > 1 and (shared := self.find(verb.name, None)):
                    summary = shared.summary
                menu.setdefault(verb.name, summary)
        return list(menu.items())

    def private_menu(self) -> list[Verb]:
        """A private chat serves games of any system."""
        anywhere = (
            self.find(name, each) for name in _PRIVATE_MENU for each in self.presenters.values()
        )
        return list({verb.name: verb for verb in anywhere if verb}.values())

    def title_of(self, record: GameRecord) -> str:
        presenter = self.presenters.get(record.system)
        return record.title or (presenter.title if presenter else record.system)

    def find(self, name: str, presenter: AnyPresenter | None) -> Verb | None:
        return self._named(presenter).get(name)

    def systems_with(self, name: str) -> list[AnyPresenter]:
        return [each for each in self.presenters.values() if self.find(name, each)]

    def _with_free_names(self, verb: Verb) -> Verb:
        if not verb.yields:
            return verb
        return replace(verb, names=tuple(name for name in verb.names if not self.find(name, None)))

    def _index(self, presenter: AnyPresenter | None) -> dict[str, Verb]:
        return {name: verb for verb in self.verbs(presenter) for name in verb.names}

    def _typed_names(self, presenter: AnyPresenter | None) -> CommandNames:
        """Those of other systems too, so that the bot can say whose they are."""
        own = self._named(presenter)
        indexes = map(self._named, (None, *self.presenters.values(), presenter))
        names = (
            name for verbs in indexes for name, verb in verbs.items() if verb.summary or verb.yields
        )
        return CommandNames(names, (SYNONYMS, presenter.synonyms if presenter else {}), own)
