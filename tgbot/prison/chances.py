"""`/odds` for a check."""

from domain.prison.rolling import odds as chance_of
from domain.prison.rolling import with_sheet
from domain.prison.state import Prison
from tgbot.game.call import Call
from tgbot.game.cards import Button, Card, Result, keyboard
from tgbot.game.commands import odds as shared
from tgbot.game.roll_text import term_text
from tgbot.game.russian import dotted, lines
from tgbot.game.verbs import verb
from tgbot.markup import bold
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.slots import Slot
from tgbot.prison.attempts import AttemptForm, stat_options, stat_titles


@verb(
    shared.NAMES,
    summary=shared.SUMMARY,
    help=f"{shared.HELP} Для характеристики учитывает лист, раны и холод.",
    examples=("/odds сила 60", *shared.EXAMPLES),
)
def odds(call: Call[Prison]) -> Result:
    if not call.args:
        stats = (Button(label, f"odds {title}") for label, title in stat_titles(call.stage))
        return shared.odds_menu(keyboard(stats, 2))
    if result := shared.dice_odds(call):
        return result
    form, named = AttemptForm(call.words(), call.stage.glossary), Slot(call.cast(guesses=False))
    form.read(named)
    if not form.words.last.end:
        raise Invalid(f"Не вижу в {quote(call.args)} ни кубиков, ни характеристики.")
    stage, who = call.stage, call.actor(named.value, "Чьи шансы?")
    shared.require_shown(call, who)
    attempt = form.attempt()
    declared = attempt.terms(by_gm=call.is_gm)
    heading = dotted(stage.title(who), f"шансы против {declared.threshold}")
    if not attempt.stat and not form.no_stat.value:
        return Card(lines(heading, *(label for label, _ in stat_options(stage, who, attempt, ""))))
    roll = with_sheet(stage.world, who, declared)
    terms = " ".join(["к100", *filter(None, (term_text(stage, roll, t) for t in roll.terms))])
    return Card(lines(heading, terms, f"Шанс: {bold(f'{chance_of(stage.world, who, declared)}%')}"))
