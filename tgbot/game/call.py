"""One use of a command, typed or tapped: all that its parse function may look at."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol

from domain.game.dice import Dice
from domain.game.refusals import NoCharacter
from domain.game.state import Character, S
from domain.game.value import Value
from eventstore.database import Database
from eventstore.games import GameRecord
from eventstore.log import GameLog
from eventstore.writes import Write
from tgbot.game.cards import LABEL_WIDTH, Result, shortened
from tgbot.game.stage import Stage
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.names import Cast, Named
from tgbot.parsing.words import Words

if TYPE_CHECKING:
    from tgbot.game.catalogue import Catalogue
    from tgbot.game.presenter import Presenter

MOST_NAMES = 40
CONFIRMED = "точно"  # Opens the arguments on a button that says yes.
STALE_BUTTON = "Эта кнопка устарела. Наберите команду заново."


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


class Desk(Protocol):
    """The world outside the game's state, for the few commands that need it."""

    posts_shown: dict[str, str]  # Texts, by post id, that the action's cards should quote.

    @property
    def db(self) -> Database: ...

    @property
    def catalogue(self) -> "Catalogue": ...

    @property
    def log(self) -> GameLog[Any]: ...

    @property
    def spool(self) -> Path:
        """A folder for files that wait to be sent."""

    @property
    def write(self) -> Write:
        """What is added here is committed with the answer, unless the command is refused."""

    async def games_of(self, user_id: int) -> list[GameRecord]: ...

    def forget_cached(self) -> None:
        """Call after putting games, chats or members into `write`."""

    def free_dice(self) -> Dice:
        """For a roll outside any game."""

    @property
    def username(self) -> str:
        """The bot's own."""

    async def let_go(self) -> None:
        """Before a long read, so that the game can go on meanwhile. No command may follow."""

    async def call_at(self, game_id: str) -> "Call[Any]":
        """The same call, made at this game. Only for a call that has none."""

    def open_game(self, presenter: "Presenter[Any]", title: str) -> int:
        """Give this chat a new, empty game. Returns the sender's member id in it."""

    async def adopt_game(self, game_id: str) -> Stage[Any] | None:
        """Give this chat an imported game, with the sender as its GM. None if it has a chat."""

    def announce_menu(self, presenter: "Presenter[Any] | None") -> None:
        """Set this chat's command menu to the system's."""

    def keep_post(self, author: int, text: str, message: int = 0) -> str:
        """Store a post's text, and give its id."""

    def set_recording(self, on: bool) -> None: ...

    def is_recording(self) -> bool: ...

    def claim_ownership(self) -> None:
        """Let the rules know that the sender owns the chat."""

    async def chat_status(self, user_id: int) -> str | None:
        """`creator`, `administrator`, `member` and so on. None if Telegram will not say."""

    async def hears_everything(self) -> bool: ...

    async def download(self, upload: Upload, to: Path) -> None: ...

    async def interpret(self, call: "Call[Any]", line: str) -> Result:
        """What another command line comes to, in this call's circumstances."""


class Call(Value, Generic[S]):
    desk: Desk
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

    @property
    def stage(self) -> Stage[S]:
        assert self.game is not None, "only commands with needs_game=False run without a game"
        return self.game

    @property
    def presenter(self) -> "Presenter[S] | None":
        return self.game.presenter if self.game else None

    @property
    def private(self) -> bool:
        return self.chat > 0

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
    def replied_character(self) -> Character | None:
        return self.stage.world.played_by(self.reply.member)

    def words(self, text: str | None = None) -> Words:
        """The arguments, or a part of them, with mentioned players as their characters."""
        text = self.args if text is None else text
        for shown, member in self.mentioned.items():
            if character := self.stage.world.played_by(member):
                text = character.name.join(re.split(rf"(?<!\w){re.escape(shown)}(?!\w)", text))
        return Words(text)

    def button_args(self, pattern: str) -> tuple[str, ...]:
        """The pattern's groups. A button's line can be forged, or left by an older release."""
        if found := re.fullmatch(pattern, self.args, re.DOTALL):
            return found.groups("")
        raise Invalid(STALE_BUTTON)

    def cast(self, *, guesses: bool = True) -> Cast:
        """Every character, the dead too: the rules say why one cannot be used."""
        characters = self.stage.world.characters.values()
        return Cast((Named(c.id, c.name, self._username(c)) for c in characters), guesses=guesses)

    def _username(self, character: Character) -> str | None:
        player = self.stage.people.get(character.owner or 0)
        return player.username if player and character.alive else None

    def which_character(
        self, question: str, among: Iterable[Character] | None = None, args: str | None = None
    ) -> Ambiguous | Invalid:
        """To raise: buttons that put a name before the arguments, or at the `{}` of `args`."""
        characters = list(self.stage.world.living() if among is None else among)
        if not characters:
            return Invalid("Подходящих персонажей в игре нет.")
        if len(characters) > MOST_NAMES:
            question += " Если нужного нет на кнопках, напишите имя в команде."
        before, _, after = ("{} " + self.args if args is None else args).partition("{}")
        options = (
            (shortened(character.name, LABEL_WIDTH[1]), f"{before}#{character.id}{after}".strip())
            for character in characters[:MOST_NAMES]
        )
        return Ambiguous(question, options)

    def target(self, words: Words, question: str, among: Iterable[Character] | None = None) -> int:
        """Whom the command is about: named next, or replied to, or else asked with buttons."""
        named = words.take_name(self.cast(guesses=self.replied_character is None))
        if named is not None:
            return named
        if self.replied_character:
            return self.replied_character.id
        if words and words.next_word[0].isalpha():
            question = f"{words.unknown_name().reason} {question}"
        raise self.which_character(question, among)

    def targets(self, words: Words, question: str) -> list[int]:
        """Like `target`, for a list of names or «все»."""
        return (
            self.everyone(words) or words.take_names(self.cast()) or [self.target(words, question)]
        )

    def everyone(self, words: Words) -> list[int]:
        """If «все» comes next, the living who are not NPCs."""
        if not words.take_keyword("все", "всем", "всех", "all"):
            return []
        if players := [c.id for c in self.stage.world.living() if not c.npc]:
            return players
        raise Invalid("В игре пока нет персонажей игроков.")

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
