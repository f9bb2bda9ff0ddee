"""Answers that only show something: a sheet, a page, the help. In a group they give way to play."""

from dataclasses import replace
from pathlib import Path

from tgbot import markup
from tgbot.engine.origin import Origin
from tgbot.engine.throttle import READS_TOO_FAST, Allowance
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.cards import Ask, Card, Notice, Performance, Prompt
from tgbot.game.effects import FollowBoard

Plan = Performance | Ask | Prompt | Notice


def rationed(plan: Plan, origin: Origin, work: UnitOfWork) -> Plan:
    """Reading is marked to wait its turn, or refused to one who has had their share."""
    throttle, now = work.services.throttle, work.services.clock.now
    if not throttle.limits_commands or origin.place.private:
        return plan
    if isinstance(plan, Ask) and not plan.cancel:
        plan = replace(plan, pace="reading")
    # Outside a game a card may be a roll, since there is no log to keep it in.
    elif isinstance(plan, Performance) and work.game and _only_shows(plan):
        plan = replace(plan, then=tuple(replace(card, pace="reading") for card in plan.then))
    else:
        return plan
    allowance = throttle.readings.take(origin.sender.user_id, now())
    if allowance is not Allowance.GRANTED:
        _discard_files(plan)
        is_told = origin.pressed or allowance is Allowance.JUST_SPENT
        return Notice(READS_TOO_FAST, of_flooding=True) if is_told else Performance(None)
    if isinstance(plan, Performance) and origin.pressed and len(plan.then) == 1:
        return replace(plan, then=(_in_readers_place(plan.then[0], origin, work),))
    return plan


def _only_shows(plan: Performance) -> bool:
    if plan.command or plan.game or plan.next_line or not plan.then:
        return False
    if plan.effects:
        return plan.effects == (FollowBoard(),)
    return not any(
        card.key
        or markup.has_mention(card.text)
        or (card.attachment and not card.attachment.is_photo)
        for card in plan.then
    )


def _in_readers_place(card: Card, origin: Origin, work: UnitOfWork) -> Card:
    """What one person taps open goes into one message, for as long as that is in sight."""
    if card.key or card.attachment or not markup.fits(card.text):
        return card
    services, (chat, scene) = work.services, origin.place
    key = f"reading.{work.enrol(origin.sender)}.{scene}"
    is_edit = services.throttle.is_still_in_sight(chat, key, services.clock.now())
    return replace(card, key=key, anew=not is_edit)


def _discard_files(plan: Plan) -> None:
    for card in plan.then if isinstance(plan, Performance) else ():
        if card.attachment:
            Path(card.attachment.path).unlink(missing_ok=True)
