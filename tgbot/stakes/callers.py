"""Small steps that several of this system's commands share."""

from domain.game.refusals import Dead, NotYours
from domain.game.turn import Command
from domain.stakes.sheets import Draft
from domain.stakes.state import Campaign
from tgbot.game.call import Call
from tgbot.game.cards import Card, Performance, Result
from tgbot.game.russian import lines
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.words import Words
from tgbot.stakes.pasted import Pasted

_MOST_UNREAD = 15


def require_control(call: Call[Campaign], character: int) -> None:
    """The rules check this too; here it spares a person the menus that lead to a refusal."""
    who = call.stage.game.character(character)
    if who.owner != call.member and not call.is_gm:
        raise NotYours(character)
    if not who.alive:
        raise Dead(character)


def whom(call: Call[Campaign], words: Words, question: str) -> tuple[int, ...]:
    """Like `Call.targets`, with «Все» among the buttons."""
    try:
        return tuple(call.targets(words, question))
    except Ambiguous as doubt:
        players = [each for each in call.stage.world.living() if not each.npc]
        if question not in doubt.question or len(players) < 2:
            raise
        raise Ambiguous(doubt.question, [("Все", f"все {call.args}"), *doubt.options]) from None


def with_unread(command: Command, pasted: Pasted) -> Result:
    """The command, and a word on each line of the sheet that it leaves out."""
    if not pasted.unread:
        return command
    shown = [f"• {quote(text)}" for text in pasted.unread[:_MOST_UNREAD]]
    more = len(pasted.unread) - len(shown)
    text = lines(
        "⚠️ Не понимаю, на лист не попало:",
        *shown,
        f"• и ещё {more}" * (more > 0),
        "Начните строку со слова «класс», «навыки», «умения», «перки» или «малусы».",
    )
    if not pasted.name and pasted.draft == Draft():
        raise Invalid(text)
    return Performance(command, (Card(text),))
