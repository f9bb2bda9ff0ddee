"""Several rolls of one message: each is its own action, and all share a card."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tgbot.engine.execute import execute
from tgbot.engine.origin import Origin, Outcome, Outgoing
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.cards import Card, Notice
from tgbot.parsing.errors import quote


async def execute_all(origin: Origin, lines: Sequence[str], work: UnitOfWork) -> Outcome:
    if len(lines) == 1:
        return await execute(origin, lines[0], work)
    # Not as a tap, whose one pop-up could not hold several refusals.
    outcomes = [await execute(replace(origin, pressed=False), line, work) for line in lines]
    messages = (
        naming(message, line) if outcome.refused else message
        for line, outcome in zip(lines, outcomes, strict=True)
        for message in outcome.messages
    )
    return Outcome(tuple(_on_one_card(_latest(messages))))


def naming(message: Outgoing, line: str) -> Outgoing:
    """A refusal that says which of a message's commands it is about."""
    return message._replace(content=Notice(f"{quote('/' + line)}: {message.content.text}"))


def _latest(messages: Iterable[Outgoing]) -> list[Outgoing]:
    """A card that a later roll changes is sent once, as it then stands."""
    kept: dict[object, Outgoing] = {}
    for place, message in enumerate(messages):
        card = message.content
        key = (message.to.chat, card.key) if isinstance(card, Card) and card.key else place
        first = kept.setdefault(key, message).content
        if isinstance(first, Card) and isinstance(card, Card):
            changed = replace(first, text=card.text, buttons=card.buttons)
            kept[key] = kept[key]._replace(content=changed)
    return list(kept.values())


def _on_one_card(messages: list[Outgoing]) -> list[Outgoing]:
    """One with buttons stays apart, since a tap will rewrite it."""
    merged: dict[object, Outgoing] = {}
    for place, message in enumerate(messages):
        card = message.content
        is_plain = isinstance(card, Card) and not card.buttons and (card.anew or not card.key)
        key = (message.to, message.audience) if is_plain and not message.unread else place
        if first := merged.get(key):
            message = first._replace(content=Card(f"{first.content.text}\n\n{card.text}"))
        merged[key] = message
    return list(merged.values())
