"""The corpus's two games, and what a typed message comes to in them. No chat, no database."""

from copy import copy
from dataclasses import dataclass, field
from enum import Enum
from functools import cache

from domain.game.events import PUBLIC
from domain.game.refusals import Refusal
from domain.game.turn import Command
from tests.own.station import RICKS_SHEET, Station
from tests.support.story import GM, Story
from tgbot.engine.interpreter import interpret, worded
from tgbot.game.call import Call, Sender
from tgbot.game.cards import Ask, Card, Notice, Performance, Prompt
from tgbot.game.posts import PostReader
from tgbot.game.stage import stage_for
from tgbot.parsing.posts import spots_in
from tgbot.parsing.text import clean
from tgbot.systems import PRESENTERS, catalogue_of

PLAYER = 2
MEMBERS = {"gm": GM, "player": PLAYER}
BOT = "SotkaBot"
_NO_CHANGE = "Ничего не изменилось"
_SET_UP = {
    "own": (
        *((PLAYER, RICKS_SHEET), (3, "/char Берта"), (4, "/char Иоанн")),
        *((GM, f"/{track} все -2") for track in ("здоровье", "нервы")),
        (GM, "/удача все =1"),
    ),
    "prison": (
        (PLAYER, "/char Лом, работяга, сил 20, прон -10"),
        (3, "/char Лёха Щегол, работяга"),
        (4, "/char Доцент, работяга"),
        (5, "/char Седой, авторитет"),
        (GM, "/npc Кабан, работяга"),
        (GM, "/npc Громов, охранник"),
        (GM, "/npc Вертухай x2, охранник"),
        (GM, "/item Лом +пайка"),
        (GM, "/wound Щегол 2"),
        (GM, "/cold Доцент"),
    ),
    "stakes": (
        (
            PLAYER,
            "/char Рик\nкласс: плут 2\nнавыки: карманник 2, взлом 1\nумения: плавание\n"
            "перки: Меткий +10, Силач +10\nмалусы: боится темноты",
        ),
        (3, "/char Берта\nкласс: воин 1"),
        (4, "/char Отец Иоанн\nкласс: жрец 1"),
        (GM, "/npc Стражник"),
        (GM, "/vitality все =6/10"),
        (GM, "/sanity все =6/10"),
    ),
}


class Kind(Enum):
    DONE = "done"
    STORED = "went on to the database"
    ASKED = "asked"
    REFUSED = "refused"
    SILENT = "silent"


@dataclass
class Answer:
    kind: Kind
    text: str = ""  # Of a question, a refusal, or a card that changes nothing.
    events: tuple = ()
    secret: bool = False
    options: dict = field(default_factory=dict)  # A question's lines, by their labels.


class _NeedsStorageError(Exception):
    pass


class _Lookup:
    catalogue = catalogue_of(PRESENTERS)
    username = BOT

    def __getattr__(self, name):
        raise _NeedsStorageError


class Game:
    def __init__(self, presenter, story):
        self.presenter, self.story = presenter, story

    def say(self, text, by):
        typed, text = text, clean(text)
        reader = PostReader(_Lookup.catalogue, self.presenter)
        post = reader.read(text, spots_in(text, BOT), typed=typed)
        return joined([self.run(command.line, by) for command in post.commands])

    def run(self, line, by, *, pressed=False):
        story = self.story
        stage = stage_for(self.presenter, story.game, PUBLIC, {}, story.now)
        call = Call(_Lookup(), Sender(by, "Кто-то"), -1, 0, story.now, stage, by, pressed=pressed)
        try:
            call, result = _finished(interpret(call, line))
        except _NeedsStorageError:
            name, _, args = line.partition(" ")
            return Answer(
                Kind.STORED, f"{call.lookup.catalogue.find(name, self.presenter).name} {args}"
            )
        plan = Performance(result) if isinstance(result, Command) else result
        if isinstance(plan, Performance) and plan.command:
            action = story.attempt(plan.command, by)
            if not isinstance(action, Refusal):
                text = " ".join(getattr(effect, "text", "") for effect in plan.effects)
                return Answer(Kind.DONE, text.strip(), action.events, action.secret)
            plan = worded(action, call)
        return _shown(plan)


def joined(answers):
    """Those to several commands as one: the first that did nothing, or else all their events."""
    answers = [each for each in answers if not each.text.startswith(_NO_CHANGE)] or answers
    idle = next((each for each in answers if not each.events), None)
    if idle or not answers:
        return idle or Answer(Kind.SILENT)
    text, events = (
        " ".join(each.text for each in answers),
        sum((each.events for each in answers), ()),
    )
    return Answer(Kind.DONE, text, events, answers[0].secret)


def _shown(result):
    match result:
        case Notice(text):
            return Answer(Kind.REFUSED, text)
        case Ask(text, rows, cancel):
            options = {button.label: button.line for row in rows for button in row}
            return Answer(Kind.ASKED if cancel else Kind.DONE, text, options=options)
        case Prompt(text):
            return Answer(Kind.ASKED, text)
        case Card(text) | Performance(then=(Card(text), *_)):
            return Answer(Kind.DONE, text)
    return Answer(Kind.DONE, type(result).__name__)


def _finished(coroutine):
    """With no storage there is nothing to wait for."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        return end.value
    raise AssertionError("a parse function waited")


@cache
def _prepared(system):
    presenter = _Lookup.catalogue.presenters[system]
    story = Station() if system == "own" else Story(presenter.system)
    game = Game(presenter.for_game(story.world), story)
    for by, text in _SET_UP[system]:
        answer = game.say(text, by)
        assert answer.events, (text, answer)
    return game


def game_of(system):
    """A fresh copy: the same state and the same dice every time."""
    prepared = _prepared(system)
    story = copy(prepared.story)
    story.log = [*story.log]
    return Game(prepared.presenter, story)
