"""A rulebook's formulas, rulings and refusals, in the words of its file."""

from domain.dice.tree import Name, Part
from domain.own.rulebook import refusals
from domain.own.rulebook.formulas import names_of, tree_of
from domain.own.rulebook.model import (
    DICE,
    DIFFICULTY,
    MODIFIER,
    TOTAL,
    VALUE,
    AllOf,
    AnyOf,
    Change,
    Compare,
    Countdown,
    Formula,
    Outcome,
    RollRule,
    Test,
)
from domain.own.rulebook.rolls import Compared
from tgbot.game.dice_text import part_text
from tgbot.game.russian import number
from tgbot.parsing.errors import quote

ROLL_WORDS = {
    VALUE: "значение",
    MODIFIER: "поправка",
    DIFFICULTY: "сложность",
    DICE: "кубик",
    TOTAL: "итог",
}
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "-": "−"}


def name_text(name: str) -> str:
    """The `Title` for `dice_text`."""
    return ROLL_WORDS.get(name, name)


def formula_text(formula: Formula) -> str:
    # Telegram would make a command of the «/5» in «(a+b)/5».
    return part_text(Part(tree_of(formula)), name_text).replace(")/", ") / ")


def condition_text(test: Test | None) -> str:
    """«итог ≤ значение+поправка и кубик < 96»."""
    match test:
        case Compare(left, sign, right):
            return f"{formula_text(left)} {_SIGNS.get(sign, sign)} {formula_text(right)}"
        case AllOf(parts):
            texts = ((condition_text(part), isinstance(part, AnyOf)) for part in parts)
            return " и ".join(f"({text})" if loose else text for text, loose in texts)
        case AnyOf(parts):
            return " или ".join(map(condition_text, parts))
    return "иначе"


def change_text(change: Change) -> str:
    """«Рассудок −1к6»."""
    amount = formula_text(change.amount)
    loose = change.sign != "=" and any(sign in amount for sign in "+−")
    sign = _SIGNS.get(change.sign, change.sign)
    return f"{change.track} {sign}{f'({amount})' if loose else amount}"


def aftermath_text(countdown: Countdown) -> str:
    """Empty for one that only rings."""
    return "смерть" if countdown.kills else ", ".join(map(change_text, countdown.changes))


def outcome_text(rule: RollRule, outcome: Outcome) -> str:
    return ("✅ " if outcome.success else "❌ ") * rule.can_fail + outcome.name


def decided_text(decided: tuple[Compared, ...]) -> str:
    """«итог 70 > 65, кубик 70 < 96». It shows the sheet's numbers."""
    return ", ".join(
        f"{_side(each.left, each.left_value)} {_SIGNS.get(each.sign, each.sign)} "
        f"{_side(each.right, each.right_value)}"
        for each in decided
    )


def _side(formula: Formula, value: int) -> str:
    if isinstance(tree_of(formula), Name) or names_of(formula) & {DICE, TOTAL}:
        equals = "" if isinstance(tree_of(formula), Name) else "= "
        return f"{formula_text(formula)} {equals}{number(value)}"
    return number(value)


def refusal_text(refusal: refusals.RulebookRefusal) -> str:
    match refusal:
        case refusals.TakesNoModifier(roll):
            return f"По правилам игры у броска {quote(roll)} не бывает поправок."
        case refusals.TakesNoDifficulty(roll):
            return f"По правилам игры у броска {quote(roll)} не бывает сложности."
        case refusals.NeedsDifficulty(roll):
            return f"Для броска {quote(roll)} нужно назвать сложность."
        case refusals.Incalculable(name, by_zero):
            why = "выходит деление на ноль" if by_zero else "числа выходят за миллиард"
            return f"{quote(name)} по этому листу не сосчитать: {why}. Поправьте лист или правила."
    return "С такой поправкой кубиков было бы другое число. Отмените бросок и бросьте заново."
