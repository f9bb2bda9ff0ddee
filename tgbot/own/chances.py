"""`/odds` for a rulebook's roll."""

from fractions import Fraction

from domain.dice.refusals import OddsTooCostly
from domain.own.rolling import plan_for, with_plan
from domain.own.rulebook.odds import odds as odds_of
from domain.own.state import OwnGame
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Card, Result
from tgbot.game.commands import odds as shared
from tgbot.game.odds_text import percent
from tgbot.game.roll_text import term_text
from tgbot.game.russian import dotted, lines, number
from tgbot.game.verbs import verb
from tgbot.markup import bold
from tgbot.own.attempts import AttemptForm
from tgbot.own.menus import RollMenu
from tgbot.own.names import has_tag
from tgbot.own.roll_text import roll_title
from tgbot.own.rulebook_text import outcome_text
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.slots import Slot, keyword

_BY_THE_RULES = "по правилам"


@verb(
    shared.NAMES,
    summary=shared.SUMMARY,
    help=f"{shared.HELP} Для броска из правил — шанс каждого исхода, с листом и состояниями.",
    examples=("/odds внимательность", *shared.EXAMPLES),
)
def odds(call: Call[OwnGame]) -> Result:
    if not call.args:
        return shared.odds_menu(((Button("Бросок по правилам…", f"odds {_BY_THE_RULES}"),),))
    if not has_tag(call.args) and (result := shared.dice_odds(call)):
        return result
    form, named = AttemptForm(call), Slot(call.cast(guesses=False))
    form.read(named, keyword(_BY_THE_RULES))
    if not form.words.last.end and not has_tag(call.args):
        raise Invalid(f"Не вижу в {quote(call.args)} ни кубиков, ни характеристики, ни броска.")
    stage, who = call.stage, call.actor(named.value, "Чьи шансы?")
    shared.require_shown(call, who)
    menu = RollMenu(stage, "odds", f"#{who}", (who,), form, form.attempt())
    if menu.is_needed:
        return Ask(menu.text("Шансы какого броска показать?"), menu.buttons())
    terms = menu.attempt.terms(by_gm=call.is_gm)
    plan = plan_for(stage.state, who, terms)
    if (chances := odds_of(plan)) is None:
        raise OddsTooCostly
    roll = with_plan(who, terms, plan)
    outcomes = list(zip(plan.rule.outcomes, chances, strict=True))
    against = "" if roll.threshold is None else f"против {number(roll.threshold)}"
    given = (roll_title(stage, roll), against, *(term_text(stage, roll, t) for t in roll.terms))
    success = sum((chance for outcome, chance in outcomes if outcome.success), Fraction())
    return Card(
        lines(
            dotted(stage.title(who), " ".join(filter(None, given))),
            *(f"{outcome_text(plan.rule, each)}: {percent(n)}" for each, n in outcomes),
            f"Шанс: {bold(percent(success))}" * plan.rule.can_fail,
        )
    )
