"""Every command that the bot knows, shared or a system's own."""

from collections.abc import Iterable
from typing import Any

from tgbot.game.call import AnyCall
from tgbot.game.presenter import Presenter
from tgbot.game.verbs import Verb
from tgbot.parsing.invocation import CommandNames
from tgbot.parsing.vocabulary import Vocabulary

AnyPresenter = Presenter[Any]

_EXAMPLE_NAME = "Лом"
_MENU_WITHOUT_A_GAME = ("start", "newgame", "roll", "rules", "help")


class Catalogue:
    def __init__(self, shared: Iterable[Verb], presenters: Iterable[AnyPresenter]) -> None:
        self.shared = tuple(shared)
        self.presenters = {presenter.system.key: presenter for presenter in presenters}
        self.system_names = Vocabulary({key: each.names for key, each in self.presenters.items()})
        self._by_name = {
            presenter: {name: verb for verb in self.verbs(presenter) for name in verb.names}
            for presenter in (None, *self.presenters.values())
        }
        self.typed_names = CommandNames(
            name for verbs in self._by_name.values() for name in verbs if verbs[name].summary
        )

    def verbs(self, presenter: AnyPresenter | None) -> tuple[Verb, ...]:
        """A system's verb takes the place of a shared one with its name."""
        own = presenter.verbs if presenter else ()
        taken = {verb.name for verb in own}
        return own + tuple(verb for verb in self.shared if verb.name not in taken)

    def menu(self, presenter: AnyPresenter | None) -> list[Verb]:
        if presenter is None:
            return [self._by_name[None][name] for name in _MENU_WITHOUT_A_GAME]
        return [verb for verb in self.verbs(presenter) if verb.everyday]

    def find(self, name: str, presenter: AnyPresenter | None) -> Verb | None:
        return self._by_name[presenter].get(name)

    def examples(self, verb: Verb, call: AnyCall) -> tuple[str, ...]:
        """Those of a shared verb name someone from the game being played."""
        if call.game is None or verb not in self.shared:
            return verb.examples
        known = call.own or next(iter(call.game.world.living()), None)
        name = known.name if known else "Имя"
        return tuple(name.join(example.split(_EXAMPLE_NAME)) for example in verb.examples)

    def systems_with(self, name: str) -> list[AnyPresenter]:
        return [each for each in self.presenters.values() if name in self._by_name[each]]
