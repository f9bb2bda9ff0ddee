"""The wording of the dice language's refusals."""

from collections.abc import Mapping

from domain.dice import limits, refusals
from domain.game.limits import MODIFIER
from tgbot.parsing.errors import quote

_CAUSES: Mapping[type[refusals.DiceRefusal], str] = {
    refusals.Unreadable: "Не понимаю эту запись броска.",
    refusals.ExpressionTooLong: f"В записи броска может быть не больше {limits.LENGTH} знаков.",
    refusals.TooDeep: f"Скобки можно вкладывать не глубже {limits.BRACKETS} уровней.",
    refusals.TooManyResults: f"Результатов в одном броске может быть от 1 до {limits.RESULTS}.",
    refusals.EmptyPool: f"Кубиков в броске может быть от 1 до {limits.DICE_TYPED}.",
    refusals.TooManyDice: f"За один бросок можно бросить не больше {limits.DICE_TYPED} кубиков.",
    refusals.MayCastTooMany: (
        f"Такой бросок может разрастись за предел в {limits.DICE_CAST} кубиков: "
        "возьмите их меньше или сузьте условие."
    ),
    refusals.NoSuchDie: (
        f"У кубика может быть от {limits.FEWEST_SIDES} до {limits.MOST_SIDES} граней."
    ),
    refusals.NumberTooLarge: f"Число в броске может быть от −{MODIFIER} до +{MODIFIER}.",
    refusals.TotalTooLarge: "Числа в таком броске могут выйти за предел в миллиард.",
    refusals.MayDivideByZero: "На ноль делить нельзя, а этот делитель может дойти до нуля.",
    refusals.EndlessReroll: "Такой переброс никогда не кончится: под условие подходят все грани.",
    refusals.ClashingSteps: (
        "Каждое действие с кубиками можно указать один раз, а подсчёт успехов — только последним."
    ),
    refusals.BetraysNumbers: "Лист персонажа скрыт, а число кубиков его выдало бы.",
    refusals.WrongFaces: "Записанные кубики не подходят к этому броску.",
    refusals.OddsTooCostly: (
        "Точные шансы такого броска считать слишком долго. Попробуйте меньше кубиков или проще."
    ),
}


def cause(refusal: refusals.DiceRefusal) -> str:
    if isinstance(refusal, refusals.UnknownName):
        return f"На листе нет числа {quote(refusal.name)}."
    return _CAUSES[type(refusal)]
