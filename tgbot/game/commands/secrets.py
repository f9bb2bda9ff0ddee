"""`/secret`, the pop-up that opens one, and `/reveal`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain

from domain.game.characters import CharacterPrepared
from domain.game.decider import decide
from domain.game.events import GM, Action, Viewer
from domain.game.fold import HistoryCorrected
from domain.game.nouns import alike
from domain.game.refusals import Refusal
from domain.game.secrecy import (
    CannotBeSecret,
    NothingToReveal,
    NotYourSecret,
    Reveal,
    SecretRevealed,
    ShowNote,
)
from domain.game.turn import Actor
from domain.game.visibility import view_action
from eventstore import history, unread
from eventstore.history import Found, Search
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Card, Instead, Notice, Performance, Result, keyboard
from tgbot.game.counter_text import reference
from tgbot.game.effects import Store
from tgbot.game.off_stage import to_bring_on
from tgbot.game.reports import cards_of, gist
from tgbot.game.russian import action_number, lines
from tgbot.game.stage import AnyStage, Report, stage_for
from tgbot.game.telling import explain_with, sentences, tell
from tgbot.game.typed_dice import typed_dice
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import references
from tgbot.markup import bold
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.invocation import Invocation

_KINDS = {"roll": "Бросок", "note": "Заметка", "item": "Вещь"}
_LATEST = 8
_LOOKED_THROUGH = 200
_BARE_NUMBER = re.compile(r"[0-9]+\W*")  # «1» is С1 here, and «№1» never is.


@verb(
    "secret тайно тайна секрет",
    summary="Сделать втайне",
    help="Бросок, заметка, вещь или оружие, о которых знают только владелец и мастера, или НПС за "
    "кулисами: «/secret npc Стукач». Пишите мне "
    "в личный чат: в группе саму команду увидят все.",
    examples=("/secret roll к100", "/secret note тайник за печкой", "/secret item Лом +записка"),
    takes_text=True,
)
def secret(call: AnyCall) -> Result:
    catalogue, presenter = call.lookup.catalogue, call.stage.presenter
    word, *rest = call.args.lstrip("/").split(maxsplit=1) or [""]
    known = catalogue.typed_names(presenter).resolve(Invocation(word, "".join(rest)))
    found = catalogue.find(known[0] if known else word, presenter)
    if found is reveal:
        return Instead(f"reveal {''.join(rest)}")
    # A question asked under `/secret` may go on with a verb that only buttons run.
    if found and found is not secret and (known or call.pressed or call.prompted):
        line = " ".join(known) if known else call.args
    elif typed_dice(call, call.args):
        line = f"roll {call.args}"
    elif call.args:
        options = ((_KINDS[kind], f"{kind} {call.args}") for kind in ("roll", "note"))
        raise Ambiguous("Это тайный бросок или тайная заметка?", options)
    else:
        kinds = {
            **_KINDS,
            **presenter.secret_verbs,
            **({"npc": "НПС", "reveal": "Раскрыть"} if call.is_gm else {}),
        }
        raise Ambiguous("Что сделать втайне?", ((label, kind) for kind, label in kinds.items()))
    return Instead(line, secret=True)


@button_verb("public")
def in_public(call: AnyCall) -> Result:
    return Instead(call.args, agreed=True)


@button_verb("peek")
async def peek(call: AnyCall) -> Result:
    """A pop-up is seen by its presser alone, so here the viewer is the person, not the group."""
    viewer = Viewer(call.member, call.is_gm)
    found = await history.by_number(call.lookup.log, viewer, call.words().take_reference() or 0)
    if found is None or not found.action.secret:
        raise NotYourSecret
    return Notice(await _retold(call, found, viewer))


async def _retold(call: AnyCall, found: Found, viewer: Viewer) -> str:
    posts = await history.posts_of(call.lookup.log, found.standing.action)
    stage, game = call.stage, (await call.lookup.log.head()).game
    stage = stage_for(stage.presenter, game, viewer, stage.people, stage.now, posts)
    seen = view_action(game, found.standing.action, viewer)
    text = sentences(seen, stage) if seen else ""
    mark = "" if found.standing.counts else " (отменено)"
    return f"{action_number(found.action.number)}{mark}: {text}"


async def with_unread(call: AnyCall, card: Card) -> Result:
    """The card, then all that could not be delivered before its reader opened the private chat."""
    log, viewer = call.lookup.log, call.audience
    numbers = await unread.numbers(log.db, log.game_id, call.member)
    if not numbers:
        return card
    # Someone who has stopped being a GM meanwhile is told no more than a player.
    found = [await history.by_number(log, viewer, number) for number in numbers]
    theirs = [each for each in found if each and (viewer.gm or each.action.secret)]
    live = [each for each in theirs if _is_live(each)]
    texts = [await _retold(call, each, viewer) for each in theirs if not _is_live(each)]
    stage = replace(
        call.stage, posts=await history.posts_of(log, *(e.standing.action for e in live))
    )
    seen = (view_action(stage.game, each.standing.action, viewer) for each in live)
    cards = [
        *[Card("\n\n".join((bold("🤫 Вас ждало"), *texts)))] * bool(theirs),
        *_last_versions(cards_of(Report(each, stage, stage)) for each in seen if each),
    ]
    read = partial(unread.clear, game_id=log.game_id, member=call.member, numbers=numbers)
    return Performance(None, (card, *cards), (Store(read),))


def _is_live(found: Found) -> bool:
    """Whether it is a secret that comes as its own card, with the buttons."""
    action = found.action
    return action.secret and found.standing.counts and not action.first(HistoryCorrected)


def _last_versions(cards: Iterable[list[Card]]) -> list[Card]:
    """A conflict's card comes once, as its last step left it."""
    latest: dict[object, Card] = {}
    for place, card in enumerate(chain.from_iterable(cards)):
        latest[card.key or place] = card
    return [replace(card, anew=True, refresh=False) for card in latest.values()]


@verb(
    "reveal раскрыть открыть",
    summary="Раскрыть тайну",
    help="Показать всем тайное действие по его номеру, "
    "а по имени — вывести НПС из-за кулис или, второй раз, открыть его числа.",
    examples=("/reveal",),
    gm=True,
)
async def reveal(call: AnyCall) -> Result:
    words = call.words()
    number = words.take_reference()
    if number is None and (waiting := to_bring_on(call)):
        return Instead(f"bringon {references(waiting)}")
    if number is None and words:
        for each in call.stage.world.counters.values():
            if each.secret and alike(words.text, [each.name]):
                return Instead(f"counter {reference(each)} раскрыть", agreed=True)
        if (id := words.take_name(call.cast())) is None:
            raise Invalid(f"{quote(words.next_word)} — не номер тайны вроде С1 и не имя НПС.")
        words.finish()
        return Instead(f"unveil #{id}")
    if number and _BARE_NUMBER.fullmatch(call.args):
        number = -number
    words.finish()
    numbers = [number] if number else list(dict.fromkeys(call.reply.numbers))
    if not numbers:
        return await _still_secret(call)
    secrets = [action_number(each) for each in numbers if each < 0]
    if not secrets:
        return Notice(f"{action_number(numbers[0])} — не тайна: это и так видят все.")
    if len(secrets) > 1:
        raise Ambiguous(
            "На этой карточке несколько тайн. Какую?", zip(secrets, secrets, strict=True)
        )
    return await _revealing(call, Reveal(min(numbers)))


@button_verb("shownote")
async def show_note(call: AnyCall) -> Result:
    return await _revealing(call, ShowNote(call.words().take_reference() or 0))


async def _revealing(call: AnyCall, command: Reveal | ShowNote) -> Result:
    found = await history.by_number(call.lookup.log, GM, command.number)
    made = [each.character for each in found.action.all(CharacterPrepared)] if found else []
    if waiting := [each.id for each in call.off_stage if each.id in made]:
        return Instead(f"bringon {references(waiting)}")
    quotes = await history.posts_of(call.lookup.log, found.standing.action) if found else {}
    return Performance(command, quotes=quotes)


async def _still_secret(call: AnyCall) -> Result:
    if not call.private:
        return Notice("Укажите номер тайны, например С1. Их список я покажу в личном чате: /reveal")
    log, stage = call.lookup.log, call.stage
    found = await history.find(log, Search(GM, secret=True, undoable=True), _LOOKED_THROUGH)
    past = await log.past(found[0].action.number) if found else None
    actions: list[Action] = []
    for each in reversed(found):
        # Only the rules know what has been revealed, spent or used in the open since.
        trial, gm, dice = Reveal(each.action.number), Actor(call.member), call.lookup.free_dice()
        decision = decide(log.system, stage.game, trial, gm, dice, call.now, past)
        if not isinstance(decision, Refusal):
            actions.insert(0, each.standing.action)
        if len(actions) == _LATEST:
            break
    if not actions:
        return Notice("Нераскрытых тайн нет." if found else "Тайн пока нет.")
    stage = replace(stage, posts=await history.posts_of(log, *actions))
    numbers = [action_number(action.number) for action in actions]
    text = lines(bold("Какую тайну раскрыть всем?"), *(gist(action, stage) for action in actions))
    return Ask(text, keyboard((Button(each, f"reveal {each}") for each in numbers), most_in_row=4))


@tell.register
def _(event: SecretRevealed, stage: AnyStage) -> str:
    return "🔎 Тайна раскрыта"


explain_with(
    {
        CannotBeSecret: "Это втайне не делается. Скрыть можно бросок, заметку, вещь или оружие.",
        NotYourSecret: "Это не ваша тайна.",
        NothingToReveal: "Раскрывать нечего: эта тайна уже раскрыта или с тех пор изменилась.",
    }
)
