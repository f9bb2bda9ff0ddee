"""`/secret`, the pop-up that opens one, and `/reveal`."""

from dataclasses import replace

from domain.game.events import GM, Viewer
from domain.game.secrecy import CannotBeSecret, NothingToReveal, Reveal, SecretRevealed
from eventstore import history
from eventstore.history import Search
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Instead, Notice, Performance, Result, keyboard
from tgbot.game.reports import gist
from tgbot.game.russian import action_number, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, sentences, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold
from tgbot.parsing.dice import parse_dice
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.invocation import Invocation

_KINDS = {"roll": "Бросок", "note": "Заметка", "item": "Вещь"}
_LATEST = 8


@verb(
    "secret тайно тайна секрет",
    summary="Сделать втайне",
    help="Бросок, заметка, вещь или оружие, о которых знают только владелец и мастера. Пишите мне "
    "в личный чат: в группе саму команду увидят все.",
    examples=("/secret roll к100", "/secret note тайник за печкой", "/secret item Лом +записка"),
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
    elif parse_dice(call.args):
        line = f"roll {call.args}"
    elif call.args:
        options = ((_KINDS[kind], f"{kind} {call.args}") for kind in ("roll", "note"))
        raise Ambiguous("Это тайный бросок или тайная заметка?", options)
    else:
        kinds = {
            **_KINDS,
            **presenter.secret_verbs,
            **({"reveal": "Раскрыть"} if call.is_gm else {}),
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
        return Notice("Это не ваша тайна.")
    stage = replace(call.stage, posts=await history.posts_of(call.lookup.log, found.action))
    text = sentences(found.action, replace(stage, viewer=viewer))
    return Notice(f"{action_number(found.action.number)}{' (отменено)' * found.undone}: {text}")


@verb(
    "reveal раскрыть открыть",
    summary="Раскрыть тайну",
    help="Показать всем тайное действие по его номеру или числа скрытого НПС по имени.",
    examples=("/reveal",),
    gm=True,
)
async def reveal(call: AnyCall) -> Result:
    words = call.words()
    number = words.take_reference() or next(iter(call.reply.numbers), None)
    if number is None:
        if not words:
            return await _latest_secrets(call)
        if (id := words.take_name(call.cast())) is None:
            raise Invalid(f"{quote(words.next_word)} — не номер тайны вроде С1 и не имя НПС.")
        return Instead(f"unveil #{id}")
    words.finish()
    found = await history.by_number(call.lookup.log, GM, -abs(number))
    quotes = await history.posts_of(call.lookup.log, found.action) if found else {}
    return Performance(Reveal(-abs(number)), quotes=quotes)


async def _latest_secrets(call: AnyCall) -> Result:
    if not call.private:
        return Notice("Укажите номер тайны, например С1. Их список я покажу в личном чате: /reveal")
    found = await history.find(call.lookup.log, Search(GM, secret=True, undoable=True), _LATEST)
    if not found:
        return Notice("Тайн пока нет.")
    actions = [each.action for each in found]
    stage = replace(call.stage, posts=await history.posts_of(call.lookup.log, *actions))
    numbers = [action_number(action.number) for action in actions]
    text = lines(bold("Какую тайну раскрыть всем?"), *(gist(action, stage) for action in actions))
    return Ask(text, keyboard((Button(each, f"reveal {each}") for each in numbers), most_in_row=4))


@tell.register
def _(event: SecretRevealed, stage: AnyStage) -> str:
    return "🔎 Тайна раскрыта"


explain_with(
    {
        CannotBeSecret: "Это втайне не делается. Скрыть можно бросок, заметку, вещь или оружие.",
        NothingToReveal: "Раскрывать нечего: эта тайна уже раскрыта или с тех пор изменилась.",
    }
)
