"""/reroll, and the button that a failure gets."""

from collections.abc import Iterator
from contextlib import suppress

from domain.game.events import PUBLIC, Action
from domain.game.refusals import Refusal
from domain.game.rolls import RollMade, RollRepeated
from domain.own import rerolls as rules
from domain.own.rolling import rule_of
from domain.own.rulebook.odds import chance_of_success
from domain.own.state import OwnGame
from eventstore import history
from eventstore.history import Search
from tgbot.game.call import Call
from tgbot.game.cards import Button, Result, shortened
from tgbot.game.commands.corrections import about_replied_card
from tgbot.game.russian import action_number
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, tell
from tgbot.game.verbs import verb
from tgbot.game.whom import own_actor
from tgbot.own.menus import with_odds
from tgbot.own.names import label, lexicon
from tgbot.parsing.errors import Invalid
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.words import Words

_ROLLS_LOOKED_AT = 30
_CARDS_AT_ONCE = 10  # A post may hold so many rolls, and their odds share the time of one card.


@verb(
    "reroll переброс перебросить",
    summary="Перебросить неудачу",
    help="Если правила дают переброс: он стоит единицу шкалы и возможен до следующего броска. "
    "Условия остаются прежними, а последствия неудачи снимаются.",
    examples=("/reroll",),
)
async def reroll(call: Call[OwnGame]) -> Result:
    if not any(each.reroll for each in call.stage.state.rules.rolls):
        raise Invalid("По правилам этой игры перебросов нет.")
    words = call.words()
    named, number = Slot(call.cast()), Slot(Words.take_reference)
    price = Slot(lexicon(call.stage).tracks)
    fill(words, named, number, price)
    words.finish()
    if len(call.reply.cards) > 1 and not number.value and not named.value:
        return about_replied_card(call)
    if number.value or (call.reply.numbers and not named.value):
        return rules.Reroll(number.value or call.reply.numbers[-1])
    who = own_actor(call, named.value)
    labels = ((f"char:{who}",), (RollMade.__name__, RollRepeated.__name__))
    search = Search(PUBLIC, labels=labels, undoable=True)
    for found in reversed(await history.find(call.lookup.log, search, _ROLLS_LOOKED_AT)):
        for roll in rules.judged_rolls(found.action):
            if roll.character == who:
                track = rules.price_of(call.stage.state, roll)
                if track and price.value not in (None, track):
                    raise Invalid(f"За этот переброс платят другой шкалой: {track}.")
                return rules.Reroll(found.action.number)
    raise rules.NothingToReroll


def reroll_buttons(action: Action, stage: Stage[OwnGame]) -> Iterator[Button]:
    """A hidden character always has one: its absence would tell that he cannot pay."""
    for roll in () if action.secret else rules.judged_rolls(action):
        who, track, chance = roll.character, rules.price_of(stage.state, roll), None
        if who is None or track is None:
            continue
        if not stage.veiled(who):
            sheet = stage.state.sheet(who)
            if track not in sheet.numbers or sheet.numbers[track] <= sheet.bounds[track].low:
                continue
            with suppress(Refusal):
                plan = rules.plan_of(rule_of(stage.state, roll), roll)
                chance = chance_of_success(plan, _CARDS_AT_ONCE)
        text = with_odds(f"Переброс: {shortened(label(stage.glossary, track), 10)} −1", chance)
        yield Button(text, f"reroll {action_number(action.number)}", "primary")


@tell.register
def _(event: rules.RollRetaken, stage: Stage[OwnGame]) -> str:
    return f"🔁 Переброс вместо {action_number(event.number)}"


explain_with(
    {
        rules.NothingToReroll: "Перебрасывать нечего: это можно только с открытой неудачей "
        "броска, у которого в правилах есть переброс.",
        rules.RolledSince: "{name}: после этой неудачи уже был другой бросок.",
        rules.RuleChanged: "Правила этого броска с тех пор изменились: перебросить его нельзя.",
        rules.CannotPay: "{name}: за переброс нечем платить, шкала «{track}» пуста.",
    }
)
