"""The one way through the bot, for a typed command, a tap, an answer to a prompt and an alarm."""

from dataclasses import replace

from domain.game.events import PUBLIC
from domain.game.refusals import Refusal
from tgbot.engine.announcement import Announcement, told_in_private
from tgbot.engine.deciding import steps_of
from tgbot.engine.desk import Desk
from tgbot.engine.effects import apply, follow_menu, game_for, run_job
from tgbot.engine.interpreter import interpret, worded
from tgbot.engine.origin import Origin, Outcome, Outgoing, Place, answer
from tgbot.engine.privacy import WouldShow, scene_for, with_prompting
from tgbot.engine.reading import rationed
from tgbot.engine.topics import scene_of
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.call import AnyCall
from tgbot.game.cards import Card, Job, Performance, ask_before_showing
from tgbot.game.narrowing import noting_scene


async def execute(origin: Origin, line: str, work: UnitOfWork) -> Outcome:
    """What changes is gathered in `work`, for the engine to commit."""
    # Load.
    await work.load(origin.game)
    lookup = Desk(origin, work)  # A `Lookup` that also serves systems written for release 1.0.
    call = lookup.call(line=line)

    # Parse.
    call, result = await interpret(call, line)
    if isinstance(result, Job):
        result = await run_job(result, origin, line, work)
    plan = rationed(lookup.completed(result), origin, work)
    if not isinstance(plan, Performance):
        return with_prompting(answer(origin, plan, call.audience), call, line)

    # Decide. The game is still as it was, so a refusal has nothing to roll back.
    try:
        game = await game_for(plan, origin, work)
        scene = origin.place.scene
        if game and origin.place.private and not plan.game:
            scene = await scene_for(plan, game, call, origin)
        if game:
            scene = await scene_of(game.record, scene, work)
        dice, now = work.services.dice(game.seeds if game else {}), work.services.clock.now()
        steps = await steps_of(plan, game, dice, origin, scene, now) if game else []
    except Refusal as refusal:
        refused = answer(origin, worded(refusal, call), call.audience)
        return with_prompting(refused, call, line, refusal)
    except WouldShow as what:
        return answer(origin, ask_before_showing(str(what), line), call.audience)
    cards = await _cards(plan, call, origin, scene, work)

    # Change.
    await apply(plan, game, origin, work)
    for step in steps:
        work.append(step.action, step.after, dice.seeds)
    if steps and not plan.game:
        await follow_menu(work, call.presenter)
    if plan.next_line and work.game:
        return await execute(replace(origin, game=work.game.record.id), plan.next_line, work)

    # Render.
    news = [Announcement(work.loaded, step, origin, plan.quotes, lookup.username) for step in steps]
    messages = (*(message for each in news for message in each.messages()), *cards)
    if call.narrowing.everyone:
        messages = _with_scene_named(messages, call)
    popup = news[0].popup() if news and origin.pressed else ""
    return Outcome(tuple(sorted(messages, key=_is_postscript)), popup)


def _with_scene_named(messages: tuple[Outgoing, ...], call: AnyCall) -> tuple[Outgoing, ...]:
    """The first card says whom «все» meant."""
    for place, message in enumerate(messages):
        if isinstance(card := message.content, Card) and not card.refresh:
            noted = message._replace(content=replace(card, text=noting_scene(card.text, call)))
            return (*messages[:place], noted, *messages[place + 1 :])
    return messages


def _is_postscript(message: Outgoing) -> bool:
    return isinstance(message.content, Card) and message.content.postscript


async def _cards(
    plan: Performance, call: AnyCall, origin: Origin, scene: int, work: UnitOfWork
) -> list[Outgoing]:
    """The plan's own cards. One that the group is to get is drawn again, from the group's view."""
    here = Place(origin.sender.user_id) if call.secret else origin.place
    own = [Outgoing(card, here, call.audience) for card in (plan.menu, *plan.then) if card]
    group = work.game and work.game.record.chat_id
    wanted = origin.place.private and not call.secret and any(card.to_group for card in plan.then)
    if not group or not wanted:
        return own
    lookup = Desk(origin, work)
    _, result = await interpret(lookup.call(PUBLIC), call.line)
    public = lookup.completed(result)
    cards = public.then if isinstance(public, Performance) else ()
    shown = [Outgoing(card, Place(group, scene), PUBLIC) for card in cards if card.to_group]
    return told_in_private(shown, own, origin, call.audience)
