"""One use of a command, typed or tapped: all that its parse function may look at."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, Protocol

from domain.game.dice import Dice
from domain.game.events import PUBLIC, Viewer
from domain.game.refusals import NoCharacter
from domain.game.state import Character, Macro, S, Scene
from domain.game.value import Value
from eventstore.database import Database
from eventstore.games import GameRecord
from eventstore.log import GameLog
from tgbot.game.catalogue import Catalogue
from tgbot.game.odds_worker import OddsWorker
from tgbot.game.party import name_label, off_stage_mark
from tgbot.game.presenter import Presenter
from tgbot.game.stage import Stage
from tgbot.game.verbs import Verb
from tgbot.parsing import strays
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.leftovers import Stray
from tgbot.parsing.names import Cast, Named
from tgbot.parsing.targets import (
    lone_name,
    name_with_terms,
    sure_name,
    take_all_players,
    take_exceptions,
)
from tgbot.parsing.words import Words

MOST_NAMES = 40
LARGEST_FETCHED = 20 * 1024**2  # Telegram gives a bot no larger file.
CONFIRMED = "точно"  # Opens the arguments on a button that says yes.
STALE_BUTTON = "Эта кнопка устарела. Наберите команду заново."
_EXAMPLE_NAME = "Лом"


class Sender(Value):
    user_id: int
    name: str
    username: str | None = None


class Upload(Value):
    file_id: str
    name: str
    size: int


class Reply(Value):
    """The message that a command was sent in reply to."""

    member: int | None = None  # Its author, if a person.
    numbers: tuple[int, ...] = ()  # The actions on it, if it is our card.
    text: str = ""
    message: int = 0
    upload: Upload | None = None
    cards: tuple[int, ...] = ()  # The number that heads each card of a merged message.


def is_private(chat: int) -> bool:
    return chat > 0


class Lookup(Protocol):
    """What can be read beside the game's state. Changes are asked for with a `Performance`."""

    db: Database
    catalogue: Catalogue
    odds: OddsWorker
    username: str  # The bot's own.

    @property
    def record(self) -> GameRecord: ...

    @property
    def log(self) -> GameLog[Any]: ...

    async def games_of(self, user_id: int) -> list[GameRecord]: ...

    def free_dice(self) -> Dice:
        """For a roll outside any game."""

    def is_recording(self) -> bool: ...

    def is_on_its_way(self, key: str) -> bool:
        """Whether the card with this key still waits its turn, so that nobody has seen it."""

    async def chat_status(self, user_id: int) -> str | None:
        """`creator`, `administrator`, `member` and so on. None if Telegram will not say."""

    async def hears_everything(self) -> bool: ...


@dataclass
class Narrowing:
    """What a scene's cast has stood for while a line was read, for its answer to say so."""

    everyone: bool = False
    buttons: bool = False


class Call(Value, Generic[S]):
    lookup: Lookup
    sender: Sender
    chat: int
    scene: int
    now: datetime
    game: Stage[S] | None = None  # As the destination may see it: in a group, the public view.
    member: int = 0
    verb: str = ""  # The command's Latin name.
    args: str = ""
    message: int = 0
    pressed: bool = False
    prompted: bool = False  # Typed in answer to a `Prompt`.
    secret: bool = False  # Under `/secret`.
    reply: Reply = Reply()
    upload: Upload | None = None
    # Members by the words that link to them: how Telegram mentions one who has no username.
    mentioned: Mapping[str, int] = field(default_factory=dict)
    agreed: bool = False  # The sender has said yes to `ask_before_showing`.
    # All that the sender knows of, to roll one. Only those of the stage may be shown.
    macros: tuple[Macro, ...] = ()
    off_stage: tuple[Character, ...] = ()  # Likewise, for a GM to bring one on.
    timed: bool = False  # Whether the line has a deadline is settled: see `timed.py`.
    whole_table: bool = False  # Buttons offer those outside the scene too.
    narrowing: Narrowing = field(default_factory=Narrowing)

    @property
    def stage(self) -> Stage[S]:
        assert self.game is not None, "only commands with needs_game=False run without a game"
        return self.game

    @property
    def presenter(self) -> Presenter[S] | None:
        return self.game.presenter if self.game else None

    @property
    def private(self) -> bool:
        return is_private(self.chat)

    @property
    def audience(self) -> Viewer:
        """Whose view of the game the answer is drawn from."""
        return self.game.viewer if self.game else PUBLIC

    @property
    def desk(self) -> Any:
        """Release 1.0's way to the world outside: see `tgbot.engine.desk`."""
        return self.lookup

    @property
    def line(self) -> str:
        return f"{self.verb} {self.args}".strip()

    @property
    def is_gm(self) -> bool:
        return self.game is not None and self.member in self.game.ledger.gms

    @property
    def own(self) -> Character | None:
        return self.stage.world.played_by(self.member)

    @property
    def all_own(self) -> list[Character]:
        """`own` first."""
        return self.stage.world.all_played_by(self.member)

    @property
    def named_scene(self) -> Scene | None:
        """The one that is open here. A private chat is in none."""
        return None if self.private else self.stage.world.scene_in(self.scene)

    @property
    def cast_of(self) -> str:
        """The name of the scene, if «все» has been read as its cast."""
        return self.named_scene.name if self.named_scene and self.narrowing.everyone else ""

    def in_scene(self, characters: Iterable[Character]) -> list[Character]:
        """Those of them whom «все» can mean here."""
        scene = self.named_scene
        if not scene or not scene.cast:
            return list(characters)
        self.narrowing.everyone = True
        return [each for each in characters if each.id in scene.cast]

    def players(self) -> list[int]:
        """Whom «все» means."""
        return [each.id for each in self.in_scene(self.stage.world.living()) if not each.npc]

    def offered(self, characters: Iterable[Character] | None = None) -> list[Character]:
        """Those of them, or of the living, to put on buttons: the scene's, if it has any."""
        everyone = list(self.stage.world.living() if characters is None else characters)
        scene = None if self.whole_table else self.named_scene
        cast = [each for each in everyone if scene and each.id in scene.cast]
        self.narrowing.buttons |= 0 < len(cast) < len(everyone)
        return cast or everyone

    def own_among(self, meant: Container[int], args: str) -> Character | None:
        """Whom a shared button is for. If it may be several, asks, with the name at the `{}`."""
        own = [each for each in self.all_own if each.id in meant]
        if len(own) > 1:
            raise self.which_character("За кого?", own, args)
        return own[0] if own else None

    @property
    def replied_character(self) -> Character | None:
        return self.stage.world.played_by(self.reply.member)

    def words(self, text: str | None = None) -> Words:
        """The arguments, or a part of them, with mentioned players as their characters.

        Those of the whole command let no argument into its reason.
        """
        watched = self.strays if text is None else tuple
        text = self.args if text is None else text
        for shown, member in self.mentioned.items():
            if character := self.stage.world.played_by(member):
                text = character.name.join(re.split(rf"(?<!\w){re.escape(shown)}(?!\w)", text))
        return Words(text, watched)

    def strays(self) -> Iterable[Stray]:
        """What no reason in this game may swallow."""
        yield from strays.ALWAYS
        if self.game:
            cast = self.cast(guesses=False)
            commands = {name for verb in self.game.presenter.verbs for name in verb.names}

            def is_a_name_at(folded: str, start: int) -> bool:
                return sure_name(cast, folded, start) is not None

            yield strays.exception(is_a_name_at)
            yield strays.bare_command(commands, is_a_name_at)
            yield name_with_terms(cast, lambda ahead: strays.is_a_bare_number(ahead.text))

    def examples(self, verb: Verb) -> tuple[str, ...]:
        """Those of a shared verb name someone from the game being played."""
        if self.game is None or verb not in self.lookup.catalogue.shared:
            return verb.examples
        known = self.own or next(iter(self.game.world.living()), None)
        name = known.name if known else "Имя"
        return tuple(name.join(example.split(_EXAMPLE_NAME)) for example in verb.examples)

    def button_args(self, pattern: str) -> tuple[str, ...]:
        """The pattern's groups. A button's line can be forged, or left by an older release."""
        if found := re.fullmatch(pattern, self.args, re.DOTALL):
            return found.groups("")
        raise Invalid(STALE_BUTTON)

    def cast(self, *, guesses: bool = True) -> Cast:
        """Every character, the dead too: the rules say why one cannot be used."""
        characters = self.stage.world.characters.values()
        members = (
            Named(c.id, c.name, self._username(c), off_stage_mark(c), not c.alive, c.retired)
            for c in characters
        )
        return Cast(members, guesses=guesses)

    def _username(self, character: Character) -> str | None:
        player = self.stage.people.get(character.owner or 0)
        return player.username if player and character.in_play else None

    def which_character(
        self, question: str, among: Iterable[Character] | None = None, args: str | None = None
    ) -> Ambiguous | Invalid:
        """To raise: buttons that put a name before the arguments, or at the `{}` of `args`."""
        characters = self.offered() if among is None else list(among)
        if not characters:
            return Invalid("Подходящих персонажей в игре нет.")
        if len(characters) > MOST_NAMES:
            question += " Если нужного нет на кнопках, напишите имя в команде."
        before, _, after = ("{} " + self.args if args is None else args).partition("{}")
        options = (
            (name_label(character), f"{before}#{character.id}{after}".strip())
            for character in characters[:MOST_NAMES]
        )
        return Ambiguous(question, options)

    def target(self, words: Words, question: str, among: Iterable[Character] | None = None) -> int:
        """Whom the command is about: named next, or replied to, or else asked with buttons."""
        named = words.take_name(self.cast(guesses=self.replied_character is None))
        words.expect(lone_name(self.cast(guesses=False)))
        if named is not None:
            return named
        if self.replied_character:
            return self.replied_character.id
        if words and words.next_word[0].isalpha():
            question = f"{words.unknown_name().reason} {question}"
        raise self.which_character(question, among)

    def targets(self, words: Words, question: str) -> list[int]:
        """Like `target`, for a list of names or «все»."""
        words.expect(lone_name(self.cast(guesses=False)))
        named = self.everyone(words) or words.take_names(self.cast())
        return named or [self.target(words, question)]

    def everyone(self, words: Words) -> list[int]:
        """If «все» comes next, the `players`, but for those after «кроме»."""
        if not words or not take_all_players(words, self.cast(guesses=False)):
            return []
        if not (players := self.players()):
            where = "В этой сцене" if self.narrowing.everyone else "В игре пока"
            raise Invalid(f"{where} нет персонажей игроков.")
        left_out = take_exceptions(words, self.cast(), players)
        if others := [id for id in players if id not in left_out]:
            return others
        raise Invalid("После «кроме» никого не осталось.")

    def actor(self, named: int | None = None, question: str = "За кого?") -> int:
        """Who acts: the one named, or the sender's own. A GM with none is asked."""
        if named is not None:
            return named
        if self.is_gm and self.replied_character:
            return self.replied_character.id
        if self.own:
            return self.own.id
        if not self.is_gm:
            raise NoCharacter
        living = self.stage.world.living()
        if len(living) == 1 and living[0].claimable:
            return living[0].id
        raise self.which_character(question)


AnyCall = Call[Any]
