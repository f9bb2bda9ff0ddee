"""The one way through the bot, for a typed command, a tap, an answer to a prompt and an alarm."""

from dataclasses import replace

from domain.game.decider import decide
from domain.game.dice import Dice
from domain.game.events import PUBLIC
from domain.game.refusals import Refusal
from domain.game.turn import Actor
from tgbot.engine.announcement import Announcement, Step
from tgbot.engine.desk import Desk
from tgbot.engine.effects import apply, game_for, run_job
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.interpreter import interpret, worded
from tgbot.engine.origin import Origin, Outcome, Outgoing, Place, answer
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.call import AnyCall
from tgbot.game.cards import Job, Performance


async def execute(origin: Origin, line: str, work: UnitOfWork) -> Outcome:
    """What changes is gathered in `work`, for the engine to commit."""
    # Load.
    await work.load(origin.game)
    lookup = Desk(origin, work)
    call = lookup.call()

    # Parse.
    call, result = await interpret(call, line)
    if isinstance(result, Job):
        result = await run_job(result, work)
    plan = lookup.completed(result)
    if not isinstance(plan, Performance):
        return answer(origin, plan, call.audience)

    # Decide. The game is still as it was, so a refusal has nothing to roll back.
    try:
        game = await game_for(plan, origin, work)
        dice = work.services.dice(game.seeds if game else {})
        steps = await _decide(plan, game, dice, origin, work) if game else []
    except Refusal as refusal:
        return answer(origin, worded(refusal, call), call.audience)
    cards = await _cards(plan, call, origin, work)

    # Change.
    apply(plan, game, origin, work)
    for step in steps:
        work.append(step.action, step.after, dice.seeds)
    if plan.next_line and work.game:
        return await execute(replace(origin, game=work.game.record.id), plan.next_line, work)

    # Render.
    news = [Announcement(work.loaded, step, origin, plan.quotes) for step in steps]
    messages = (*(message for each in news for message in each.messages()), *cards)
    return Outcome(messages, news[0].popup() if news and origin.pressed else "")


async def _decide(
    plan: Performance, loaded: LoadedGame, dice: Dice, origin: Origin, work: UnitOfWork
) -> list[Step]:
    """The command's action, and any that the rules say follow it at once."""
    person = loaded.person(origin.sender.user_id)
    by = Actor(person.member if person else None, origin.place.scene, plan.owns_chat)
    system, game, command = loaded.presenter.system, loaded.head.game, plan.command
    steps: list[Step] = []
    while command:
        back_to = command.looks_back_to
        past = None if back_to is None else await loaded.log.past(back_to)
        decision = decide(system, game, command, by, dice, work.services.clock.now(), past)
        if isinstance(decision, Refusal):
            if steps:
                break
            raise decision
        action = decision.action
        if origin.place.has_links and not action.secret:
            action = replace(action, message=origin.message)
        steps.append(Step(game, action, decision.game, past.actions if past else ()))
        game, command = decision.game, system.follow_up(decision.game.world)
    return steps


async def _cards(
    plan: Performance, call: AnyCall, origin: Origin, work: UnitOfWork
) -> list[Outgoing]:
    """The plan's own cards. One that the group is to get is drawn again, from the group's view."""
    own = [Outgoing(card, origin.place, call.audience) for card in plan.then]
    group = work.game and work.game.record.chat_id
    if not (group and origin.place.private and any(card.to_group for card in plan.then)):
        return own
    lookup = Desk(origin, work)
    _, result = await interpret(lookup.call(PUBLIC), call.line)
    public = lookup.completed(result)
    cards = public.then if isinstance(public, Performance) else ()
    return [*(Outgoing(card, Place(group), PUBLIC) for card in cards if card.to_group), *own]
