"""From a command line to what it asks for, and from a refusal to words."""

from dataclasses import replace
from inspect import isawaitable

from domain.game.refusals import GmOnly, Refusal
from domain.game.secrecy import Secretly
from domain.game.turn import Command
from tgbot.game.call import STALE_BUTTON, AnyCall
from tgbot.game.cards import Ask, Button, Notice, Prompt, Result, keyboard
from tgbot.game.catalogue import Catalogue
from tgbot.game.telling import explain
from tgbot.game.verbs import Verb
from tgbot.markup import code
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.invocation import Invocation

_SECRET = "secret "


def typed_line(catalogue: Catalogue, invocation: Invocation, *, private: bool) -> str | None:
    """None for a command that may be another bot's."""
    if known := catalogue.typed_names.resolve(invocation):
        return " ".join(known)
    return f"unknown {invocation.name}" if invocation.addressed or private else None


async def interpret(call: AnyCall) -> Result:
    catalogue = call.desk.catalogue
    verb = catalogue.find(call.verb, call.presenter)
    if call.game is None and (verb is None or verb.needs_game):
        return await call.desk.interpret(call, f"nogame {call.line}")
    if verb is None:
        return Notice(_not_of_this_game(call))
    if verb.gm and not call.is_gm:
        return worded(GmOnly(), call)
    if call.verb != verb.name:
        call = replace(call, verb=verb.name)
    try:
        result = verb.parse(call)
        return _kept_secret(await result if isawaitable(result) else result, call)
    except Ambiguous as doubt:
        buttons = (Button(label, f"{verb.name} {args}") for label, args in doubt.options)
        return _kept_secret(Ask(doubt.question, keyboard(buttons)), call)
    except Invalid as error:
        return Notice(_with_example(error.reason, verb, call))
    except Refusal as refusal:
        return worded(refusal, call)


def worded(refusal: Refusal, call: AnyCall) -> Ask | Notice:
    answer = explain(refusal, call)
    if isinstance(answer, str):
        return Notice(answer)
    return _secret_menu(answer) if call.secret else answer


def _with_example(reason: str, verb: Verb, call: AnyCall) -> str:
    examples = call.desk.catalogue.examples(verb, call)
    if call.pressed or not examples or examples[0] == f"/{call.line}":
        return reason
    return f"{reason}\nНапример: {code(examples[0])}"


def _not_of_this_game(call: AnyCall) -> str:
    others = call.desk.catalogue.systems_with(call.verb)
    if not others or call.pressed:
        return STALE_BUTTON
    return (
        f"Это команда из системы «{others[0].title}», а здесь играют по правилам "
        f"«{call.stage.presenter.title}». Команды этой игры: /help"
    )


def _kept_secret(result: Result, call: AnyCall) -> Result:
    """Whatever follows from `/secret` stays under it, through any number of questions."""
    if not call.secret or isinstance(result, Secretly):
        return result
    match result:
        case Command():
            return Secretly(result)
        case Ask():
            return _secret_menu(result)
        case Prompt():
            return replace(result, line=_secret_line(result.line))
    return result


def _secret_menu(ask: Ask) -> Ask:
    rows = (tuple(replace(b, line=_secret_line(b.line)) for b in row) for row in ask.options)
    return replace(ask, options=tuple(rows))


def _secret_line(line: str) -> str:
    return _SECRET + line.removeprefix(_SECRET)
