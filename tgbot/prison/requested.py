"""Leading a player who types a roll to the one that the GM is waiting for."""

from domain.prison.checks import Check
from domain.prison.state import Prison
from tgbot.game.call import Call
from tgbot.game.cards import Ask
from tgbot.game.request_cards import awaited_requests
from tgbot.game.requested import ask_if_requested


def unless_requested(call: Call[Prison], check: Check, args: str) -> Check | Ask:
    """`args` are the check's own, and follow the word that insists on it."""
    who = check.character
    if not (awaited := awaited_requests(call, who)):
        return check
    own = check.attempt.terms(by_gm=False)
    alike = [
        each
        for each in awaited
        if each.roll.trait == own.trait and (own.trait or each.roll.target == own.target)
    ]
    return ask_if_requested(call, alike, who, args) if alike else check
