"""Dice and what is done to them, in the spellings of Avrae, Roll20, Foundry and plain Russian."""

import re
from dataclasses import dataclass

from domain.dice import limits
from domain.dice.refusals import NoSuchDie, TooManyDice
from tgbot.parsing.errors import Invalid
from tgbot.parsing.expressions.line import Line
from tgbot.parsing.numbers import SPELLED, integer

COMPARISON = r"(?:[<>]=|=[<>]|==|[<>=≥≤])"
_COMPARISONS = {"≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "==": "="}

# In «2d6,1d4» the comma is no decimal point.
AMOUNT = r"[0-9]++(?>[.,][0-9]++(?![dдкkxх])|)"
_SIDES = rf"(?P<sides>-?{AMOUNT}|%|[fф](?![^\W\dkкdrcm]))"
# в, l and r are d, д and к in the wrong layout.
_DIE = re.compile(
    r"(?:(?P<count>[0-9]++(?>[.,][0-9]++|))(?:(?P<spaced> [кk] )| ?[dдкk] ?|[вlr])"
    rf"|(?P<preposition>[кk] )|[dд] ?|[кk]|(?P<layout>[вlr])(?=[0-9])){_SIDES}"
)
_AFTER_BRACKETS = re.compile(rf"[dдкkв]{_SIDES}")
_NO_SIDES = re.compile(r"[0-9]++[dдкk](?![\w(\[{])")
_HOUR = re.compile(r" +(?:утра|вечера|ночи|дня|час(?:у|ам)|годам)\b")

_WHEN = rf"(?P<comparison>{COMPARISON})?(?P<number>(?(comparison)-?)[0-9]++)"
_NO_LETTER = r"(?![^\W\d_])"
_CHOICE = re.compile(
    rf" ?(?P<name>kh|kl|dh|dl|ph|pl|кн)(?:(?P<count>[0-9]++)|{_NO_LETTER}(?: (?P<apart>[0-9]++))?)"
)
_CHOICES = {"ph": "dh", "pl": "dl", "кн": "kh"}
_BARE_CHOICE = re.compile(r"(?P<space> +)?(?P<letter>[kкdд])(?P<count>[0-9]++)")
_MINUS_ONE_DIE = re.compile(r" ?- ?(?P<end>[lh])(?P<count>[0-9]*+)(?!\w)")
# «d20!!!» and «d20!?» are someone's excitement.
_EXPLODE = re.compile(rf"(?<!!)(?P<marks>!!?+)(?![!?])(?:{_WHEN})?")
_LOOSE_MARK = re.compile(r" +!(?![!?\w])")
_OTHER_EXPLOSION = re.compile(r"[po](?![^\W\dk])")
_CONDITIONAL = re.compile(rf" ?(?P<name>ro|rr|cs|e|r|!){_WHEN}")
_BOUND = re.compile(r" ?(?:(?P<floor>min?|мин)|max?|макс)(?P<value>[0-9]++)")
_HOW_MANY = rf"[0-9]++(?![\w.,]\w|\w)|{SPELLED}"
_CHOICE_IN_WORDS = re.compile(
    rf",? *(?:(?P<drop>без|убрать|отбросить) +|(?:оставить|взять) +)?(?:(?P<before>{_HOW_MANY}) +)?"
    rf"(?:наи)?(?:(?P<best>лучш)|худш)(?:(?P<many>ие|их)|ий|его|ее|ая|ую){_NO_LETTER}"
    rf"(?: *(?P<after>{_HOW_MANY}))?"
)
_SUCCESSES_IN_WORDS = re.compile(
    rf",? *успех(?:и|ов) *(?:(?:на|от) +)?(?P<comparison>{COMPARISON})? *(?P<number>[0-9]++)\+?+"
)
# What may follow «худший» and leave no doubt that it is about the dice.
_MORE_NOTATION = re.compile(r" +(?:против|vs|dc|сл|из|кубик|плюс|минус|успехи)\b")


@dataclass
class TypedPool:
    dice: str
    count: int | None  # None if it is in brackets.
    in_wrong_layout: bool = False
    steps: str = ""
    piled: bool = False  # «!!» piles the new dice into one. Only a later step tells it from «!».

    def __str__(self) -> str:
        return self.dice + self.steps

    def add(self, step: str) -> None:
        if self.piled and "!" in self.steps:
            raise Invalid("Не умею ничего делать с кубиками после «!!»; после «!» — умею.")
        self.steps += step

    def has_more_than(self, count: int) -> bool:
        return self.count is None or self.count > count


def comparison(typed: str) -> str:
    return _COMPARISONS.get(typed, typed)


def take_pool(line: Line, *, in_prose: bool) -> TypedPool | None:
    """`in_prose` is where a reason could begin as well, like «к 5 утра» or «в5 бараке»."""
    found = line.sees(_DIE)
    if not found:
        if line.sees(_NO_SIDES):
            line.met_dice = True
            raise Invalid("Не указано, сколько у кубика граней.")
        return None
    if found["sides"] in "fф" and not found["count"] and found[0] not in ("df", "дф", "кф"):
        return None
    if in_prose and line.word_follows(found):
        hour = (found["spaced"] or found[0][0] == "к") and _HOUR.match(line.folded, found.end())
        if found["preposition"] or found["layout"] or hour:
            return None
        if found["spaced"]:
            line.at, line.met_dice = found.end(), True
            number, _, sides = found[0].split()
            options = [("Кубики", f"{number}к{sides}"), ("Пояснение", f"{number} — к {sides}")]
            raise line.ask(found.start(), "это кубики или пояснение?", options)
    line.at, line.met_dice = found.end(), True
    count = integer(found["count"] or "1")
    if count > limits.DICE_TYPED:
        raise TooManyDice
    return TypedPool(f"{count}d{_sides(found)}", count, any(key in found[0] for key in "вlr"))


def take_pool_after(brackets: str, line: Line) -> TypedPool | None:
    """The «d6» of «(1d4)d6»."""
    found = line.take(_AFTER_BRACKETS)
    return TypedPool(f"{brackets}d{_sides(found)}", None) if found else None


def _sides(found: re.Match[str]) -> str:
    sides = found["sides"]
    if sides.startswith("-"):
        raise NoSuchDie
    return {"%": "100", "f": "F", "ф": "F"}.get(sides) or str(integer(sides))


def take_steps(line: Line, pool: TypedPool) -> None:
    while not line.ended and not line.too_long:
        step = (
            _choice(line, pool)
            or _explosion(line, pool)
            or _conditional(line, pool)
            or _bound(line)
        )
        if not (step := step or step_in_words(line, pool)):
            return
        pool.add(step)


def step_in_words(line: Line, pool: TypedPool) -> str:
    """«лучшие 3», «без худшего», «успехи 8+». These may also stand after the modifiers."""
    if found := line.take(_SUCCESSES_IN_WORDS):
        return f"cs{comparison(found['comparison'] or '>=')}{integer(found['number'])}"
    if not (found := line.sees(_CHOICE_IN_WORDS)):
        return ""
    typed = found["before"] or found["after"]
    count = integer(typed or "1")
    prose = line.word_follows(found) and not _MORE_NOTATION.match(line.folded, found.end())
    if not pool.has_more_than(count) and (prose or not typed):
        return ""
    line.at = found.end()
    if not typed and prose:
        choice = f"{line.typed[found.start() : found.end()]} 1"
        options = [(line.since(found.start()).lstrip(", ").capitalize() + " 1", choice)]
        question = "это про кубики или начало пояснения?"
        raise line.ask(found.start(), question, [*options, line.as_reason(found.start())])
    if not typed and found["many"]:
        raise Invalid("Не указано, сколько кубиков выбрать: например, «4к6 лучшие 3».")
    return f"{'d' if found['drop'] else 'k'}{'h' if found['best'] else 'l'}{count}"


def _choice(line: Line, pool: TypedPool) -> str:
    if found := line.take(_CHOICE):
        count = integer(found["count"] or found["apart"] or "1")
        return f"{_CHOICES.get(found['name'], found['name'])}{count}"
    if found := line.sees(_MINUS_ONE_DIE):
        count = integer(found["count"] or "1")
        if not found["count"] or pool.has_more_than(count):  # Else «l4» is «д4».
            line.at = found.end()
            return f"d{found['end']}{count}"
    if not (found := line.sees(_BARE_CHOICE)):
        return ""
    count, keeps = integer(found["count"]), found["letter"] in "kк"
    if not found["space"] and (keeps or pool.has_more_than(count)):
        line.at = found.end()
        return f"kh{count}" if keeps else f"dl{count}"
    if keeps and pool.has_more_than(count) and not _HOUR.match(line.folded, found.end()):
        line.at = found.end()
        options = [
            (f"Оставить лучшие: {count}", f"kh{count}"),
            (f"Прибавить к{count}", f"+к{count}"),
        ]
        raise line.ask(found.start(), "оставить лучшие или прибавить кубик?", options)
    return ""


def _explosion(line: Line, pool: TypedPool) -> str:
    if found := line.take(_LOOSE_MARK):
        options = [("Взрываются", "!"), ("Обычный бросок", "")]
        raise line.ask(found.start(), "кубики взрываются?", options)
    if not (found := line.take(_EXPLODE)):
        return ""
    if line.sees(_OTHER_EXPLOSION):
        line.at = found.start()
        raise line.unknown()
    pool.piled = found["marks"] == "!!"
    return "!" + (_when(found) if found["number"] else "")


def _conditional(line: Line, pool: TypedPool) -> str:
    found = line.sees(_CONDITIONAL)
    if not found or (found[0].startswith(" r") and found["name"] == "r" and pool.in_wrong_layout):
        return ""
    line.at = found.end()
    when = _when(found)
    if found["name"] == "r":  # Roll20 rerolls for as long as it takes, and Foundry once.
        options = [("Один раз", f"ro{when}"), ("Пока выпадает", f"rr{when}")]
        raise line.ask(found.start(), "сколько раз перебрасывать?", options)
    return found["name"].replace("e", "!") + when


def _bound(line: Line) -> str:
    found = line.take(_BOUND)
    return f"{'min' if found['floor'] else 'max'}{integer(found['value'])}" if found else ""


def _when(found: re.Match[str]) -> str:
    sign = "-" if found["number"].startswith("-") else ""
    return f"{comparison(found['comparison'] or '')}{sign}{integer(found['number'].lstrip('-'))}"
