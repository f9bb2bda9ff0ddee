"""`/odds` for dice. A system's own `/odds` adds its rolls."""

from pathlib import Path

from domain.dice.odds_cost import check_cost
from domain.dice.tree import Sheet, names_in
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Card, Job, Keyboard, Prompt, Result, keyboard
from tgbot.game.odds_text import odds_text
from tgbot.game.russian import dotted
from tgbot.game.typed_dice import typed_dice
from tgbot.game.verbs import verb
from tgbot.parsing.errors import Invalid, quote

NAMES = "odds шансы шанс вероятность"
SUMMARY = "Точные шансы"
HELP = "Ничего не бросает. С целью — шанс успеха, без неё — среднее, разброс и гистограмма."
EXAMPLES = ("/odds 4d6kh3>=15", "/odds 3d6")

_OWN = "+"


def dice_odds(call: AnyCall) -> Result | None:
    """None if the arguments are neither dice nor a macro."""
    if call.args == _OWN:
        return Prompt("Шансы какого броска посчитать? Например: 2d6+1 против 8", "odds")
    if (wanted := typed_dice(call, call.args)) is None:
        return None
    sheet: Sheet = {}
    if wanted.character is not None and names_in(wanted.expression):
        require_shown(call, wanted.character)
        sheet = call.stage.presenter.system.numbers(call.stage.world, wanted.character)
    check_cost(wanted.expression, sheet)
    whose = call.stage.title(wanted.character) if wanted.character else ""

    async def work(_: Path) -> Result:
        worked_out = await call.lookup.odds.odds(wanted.expression, sheet)
        title = call.presenter.number_title if call.presenter else str
        return Card(dotted(whose, odds_text(worked_out, title)))

    return Job(work)


def require_shown(call: AnyCall, character: int) -> None:
    if call.stage.veiled(character):
        name = call.stage.name(character)
        raise Invalid(f"{name}: лист скрыт, шансы видны только мастеру в личном чате.")


def odds_menu(own: Keyboard = ()) -> Ask:
    """`own` are the rows of the game's system."""
    usual = (Button(dice, f"odds {dice}") for dice in ("к20", "2к6", "3к6"))
    other = Button("Свой бросок…", f"odds {_OWN}")
    return Ask("Шансы какого броска посчитать?", (*own, *keyboard(usual), (other,)))


@verb(NAMES, summary=SUMMARY, help=HELP, examples=EXAMPLES, needs_game=False)
def odds(call: AnyCall) -> Result:
    if not call.args:
        return odds_menu()
    if result := dice_odds(call):
        return result
    raise Invalid(f"Не вижу кубиков в {quote(call.args)}.")
