"""Carrying out a command line, and answering with whatever it came to."""

from dataclasses import replace

from domain.game.refusals import Refusal
from domain.game.turn import Actor, Command
from eventstore import games
from tgbot.engine.desk import VisitDesk
from tgbot.engine.outgoing import Options, new_question
from tgbot.game.cards import Ask, Card, Notice, Performance, Prompt
from tgbot.game.interpreter import worded


async def run(desk: VisitDesk, line: str) -> bool:
    """False if the line was refused, and so changed nothing."""
    visit = desk.visit
    table, steps = visit.table, len(visit.write.steps)
    result = await desk.interpret(desk.call, line)
    if isinstance(result, Command):
        result = Performance(result, ())
    if isinstance(result, Performance):
        refusal = await perform(desk, result.command)
        if refusal is None:
            for card in result.then:
                _show(desk, card)
            return True
        result = worded(refusal, desk.call)
    if isinstance(result, Notice):
        visit.table = table
        del visit.write.steps[steps:]
    _show(desk, result)
    return not isinstance(result, Notice)


async def perform(desk: VisitDesk, command: Command) -> Refusal | None:
    call = desk.call
    by = Actor(call.member, call.scene, desk.owns_chat)
    return await desk.visit.perform(command, by, call.message, pressed=call.pressed)


def _show(desk: VisitDesk, result: Card | Ask | Prompt | Notice) -> None:
    visit, call = desk.visit, desk.call
    out, record = visit.out, visit.record
    match result:
        case Notice() if call.pressed:
            out.pop(result.text, alert=True)
        case Notice():
            out.say(result.text, reply_to=call.message)
        case Ask():
            asked = new_question(call.chat, call.sender.user_id, record)
            options = Options(lines=[], replied_to=call.reply.member)
            out.ask(result, visit.write, asked, options, call.now)
        case Prompt():
            out.prompt(
                result, visit.write, new_question(call.chat, call.sender.user_id, record), call
            )
        case Card():
            if result.key and result.pin and record and not record.has_board:
                games.change(visit.write, record.id, has_board=True)
                visit.table = replace(visit.seated, record=replace(record, has_board=True))
            if result.to_group and call.private and record and record.chat_id:
                out.card(result, record, record.chat_id)
            out.card(result, record)
