"""`/odds` for a stake."""

from domain.stakes.betting import term_of
from domain.stakes.odds import chance
from domain.stakes.state import Campaign, Stake
from tgbot.game.call import Call
from tgbot.game.cards import Button, Card, Result, keyboard
from tgbot.game.commands import odds as shared
from tgbot.game.odds_text import percent
from tgbot.game.russian import dotted, lines, signed
from tgbot.game.verbs import verb
from tgbot.markup import bold
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.slots import Slot, fill
from tgbot.stakes.slips import stake_label
from tgbot.stakes.terms import Terms
from tgbot.stakes.vocabulary import STAKES
from tgbot.stakes.wording import rerolls_text

_REROLLS = (1, 2, 3)


@verb(
    shared.NAMES,
    summary=shared.SUMMARY,
    help=f"{shared.HELP} Для ставки учитывает названные перки и показывает, что дадут перебросы.",
    examples=("/odds большая", *shared.EXAMPLES),
)
def odds(call: Call[Campaign]) -> Result:
    if not call.args:
        stakes = (Button(title, f"odds {title}") for title in map(STAKES.title, Stake))
        return shared.odds_menu(keyboard(stakes))
    if result := shared.dice_odds(call):
        return result
    words = call.words()
    terms, named = Terms(call, words), Slot(call.cast(guesses=False))
    fill(words, terms.keyword, terms.word, named)
    who = named.value or (call.own.id if call.own else None)
    if who:
        shared.require_shown(call, who)
    slip, sheet = terms.slip((who,) if who else ()), call.stage.state.sheet(who or 0)
    if slip.stake is None:
        raise Invalid(f"Не вижу в {quote(call.args)} ни кубиков, ни ставки.")
    traits = [term_of(trait) for key in slip.traits if (trait := sheet.find(key))]
    bonus = sum(term.value for term in traits) + sum(slip.modifiers)
    added = [*(f"{signed(t.value)} {t.name}" for t in traits), *map(signed, slip.modifiers)]
    threshold = call.stage.state.threshold(slip.stake)
    rerolled = (
        f"{rerolls_text(count)}: {percent(chance(slip.stake, bonus, 1 + count, threshold))}"
        for count in _REROLLS
    )
    heading = dotted(
        call.stage.title(who) if who else "", stake_label(call.stage, slip.stake), *added
    )
    at_once = percent(chance(slip.stake, bonus, threshold=threshold))
    return Card(lines(heading, f"Шанс: {bold(at_once)}", *rerolled))
