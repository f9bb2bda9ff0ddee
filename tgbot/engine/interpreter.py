"""From a command line to what it asks for, and from a refusal to words. Nothing is changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from inspect import isawaitable

from domain.game.off_stage import Prepare
from domain.game.refusals import GmOnly, Refusal
from domain.game.secrecy import CannotBeSecret, Secretly
from domain.game.turn import Command, Together
from tgbot.game.call import STALE_BUTTON, AnyCall
from tgbot.game.cards import (
    Ask,
    Button,
    Instead,
    Notice,
    Performance,
    Prompt,
    Result,
    keyboard,
    shortened,
)
from tgbot.game.narrowing import with_scene_named
from tgbot.game.off_stage import named_in
from tgbot.game.russian import lines
from tgbot.game.telling import explain
from tgbot.game.timed import takes_a_due, without_due
from tgbot.game.verbs import Verb
from tgbot.markup import code
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded
from tgbot.parsing.leftovers import AND_THEN
from tgbot.parsing.strays import ONE_AT_A_TIME, without_secrecy

_SECRET = "secret "
# The chat's owner can always take the game over.
_OPEN_TO_THE_BARRED = ("forgetme", "erase", "gm")
_AND = "\x1f"  # Joins the lines of one action. Nobody can type it.
_NO_SECRETS = "Втайне можно только в игре. Начать её: /newgame"


async def interpret(call: AnyCall, line: str) -> tuple[AnyCall, Result]:
    """With the call of the verb that had the last word, for a refusal to be worded for."""
    if _AND in line:
        return call, await _together(call, line.split(_AND))
    name, _, args = line.partition(" ")
    verb = call.lookup.catalogue.find(name, call.presenter)
    call = replace(call, verb=verb.name if verb else name, args=args.strip())
    result = with_scene_named(await _parse(verb, call), call)
    if not isinstance(result, Instead):
        return call, _kept_secret(result, verb, call) if call.secret else result
    call = replace(call, secret=call.secret or result.secret, agreed=call.agreed or result.agreed)
    if result.whole_table:
        call = replace(call, whole_table=True)
    if result.timed:
        # A refusal that asks must run the whole line again, so this call has the last word.
        _, final = await interpret(replace(call, timed=True), result.line)
        final = _starting_with(result.timed, final)
    else:
        call, final = await interpret(call, result.line)
    if result.amend and isinstance(final, Command):
        final = result.amend(final)
    elif result.amend and isinstance(final, Performance) and final.command:
        final = replace(final, command=result.amend(final.command))
    return call, final


async def _parse(verb: Verb | None, call: AnyCall) -> Result:
    if call.game is None and (verb is None or verb.needs_game):
        return Instead(f"nogame {call.line}")
    if verb is None:
        return Notice(_not_of_this_game(call))
    if _is_barred(call) and verb.name not in _OPEN_TO_THE_BARRED:
        return Notice("Мастер отстранил вас от этой игры.")
    may_hide = verb.summary and not (verb.literal or call.prompted)
    if may_hide and (args := without_secrecy(call.args)) is not None:
        return Instead(f"{verb.name} {args}", secret=True) if call.game else Notice(_NO_SECRETS)
    try:
        if verb.gm and not call.is_gm and not verb.open_to_all(call):
            raise GmOnly
        result = (takes_a_due(verb, call) and without_due(call)) or verb.parse(call)
        return await result if isawaitable(result) else result
    except Reworded as understood:
        return Instead(_AND.join([f"{verb.name} {understood.reworded}", *understood.more]))
    except Ambiguous as doubt:
        buttons = (Button(shortened(text), f"{verb.name} {args}") for text, args in doubt.options)
        return Ask(doubt.question, keyboard(buttons))
    except Invalid as error:
        return Notice(_with_example(error.reason, verb, call))
    except Refusal as refusal:
        return worded(refusal, call)


def _is_barred(call: AnyCall) -> bool:
    person = call.game and call.game.people.get(call.member)
    return bool(person and person.barred)


async def _together(call: AnyCall, parts: list[str]) -> Result:
    """Several lines as one action. A question about one of them keeps the others on its buttons."""
    commands: list[Command] = []
    for place, line in enumerate(parts):
        _, result = await interpret(call, line)
        before, after = parts[:place], parts[place + 1 :]
        if isinstance(result, Performance) and result == Performance(result.command):
            result = result.command or result
        match result:
            case Command():
                commands.append(result)
            case Ask():
                return _with_lines(result, partial(_between, before, after))
            case Prompt():
                return replace(result, line=_AND.join([*before, *after, result.line]))
            case _:
                return result if isinstance(result, Notice) else Notice(ONE_AT_A_TIME)
    together = Together(tuple(c.command if isinstance(c, Secretly) else c for c in commands))
    return Secretly(together) if any(isinstance(c, Secretly) for c in commands) else together


def _between(before: list[str], after: list[str], line: str) -> str:
    return _AND.join([*before, line, *after])


def worded(refusal: Refusal, call: AnyCall) -> Ask | Notice:
    answer = explain(refusal, call)
    if isinstance(answer, str):
        return Notice(answer)
    return _secret_menu(answer) if call.secret else answer


def _with_example(reason: str, verb: Verb, call: AnyCall) -> str:
    examples = call.examples(verb)
    if call.pressed or not examples or examples[0] == f"/{call.line}":
        return reason
    return f"{reason}\nНапример: {code(examples[0])}"


def _not_of_this_game(call: AnyCall) -> str:
    others = call.lookup.catalogue.systems_with(call.verb)
    if not others or call.pressed:
        return STALE_BUTTON
    return (
        f"Это команда из системы «{others[0].title}», а здесь играют по правилам "
        f"«{call.stage.presenter.title}». Команды этой игры: /help"
    )


def _kept_secret(result: Result, verb: Verb | None, call: AnyCall) -> Result:
    """Under `/secret` all is refused but what is known to stay secret, through any questions."""
    plan = Performance(result) if isinstance(result, Command) else result
    offered = call.verb in ("roll", "npc") or call.verb in call.stage.presenter.secret_verbs
    # A verb that only buttons run was reached by a question of one that may be secret.
    may_ask = offered or verb is None or verb.secret or not verb.summary
    match plan:
        case Performance(command=Secretly()):
            return plan
        case Performance(command=Command() as command):
            if call.verb in ("npc", "copysheet") or _only_secret_off_stage(command, call):
                command = Prepare(command)
            return replace(plan, command=Secretly(command))
        case Ask() if may_ask:
            return _secret_menu(plan)
        case Prompt() if may_ask:
            warning = "" if call.private else "Ответ здесь увидят все: лучше напишите мне лично."
            return Prompt(lines(plan.text, warning), _secret_line(plan.line))
        case Notice() if may_ask:
            return plan
    return worded(CannotBeSecret(), call)


def _only_secret_off_stage(command: Command, call: AnyCall) -> bool:
    """A wound, say, is never a secret, unless the one who gets it is."""
    parts = command.commands if isinstance(command, Together) else (command,)
    is_open = not all(part.can_be_secret for part in parts)
    return is_open and call.private and bool(named_in(call, call.args))


def _starting_with(head: str, result: Result) -> Result:
    def headed(line: str) -> str:
        return AND_THEN.join(head + each for each in line.split(AND_THEN))

    if isinstance(result, Prompt):
        return replace(result, line=headed(result.line))
    return _with_lines(result, headed) if isinstance(result, Ask) else result


def _secret_menu(ask: Ask) -> Ask:
    return _with_lines(ask, _secret_line)


def _with_lines(ask: Ask, change: Callable[[str], str]) -> Ask:
    rows = (tuple(replace(b, line=change(b.line)) for b in row) for row in ask.options)
    return replace(ask, options=tuple(rows))


def _secret_line(line: str) -> str:
    return AND_THEN.join(_SECRET + each.removeprefix(_SECRET) for each in line.split(AND_THEN))
