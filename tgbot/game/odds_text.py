"""How exact odds are written."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from domain.dice.odds import Odds
from tgbot.game.dice_text import Title, part_text
from tgbot.game.russian import dotted, lines, number
from tgbot.markup import bold, code

_ROWS = 16  # 3d6 has a row for each total.
_LINE = 28  # Monospaced characters in a message on a 360 px screen.
_LONGEST_BAR = 12
_TAIL = Fraction(1, 500)  # So little at either end shares a row with its neighbours.
_SHORT_FRACTION = 10_000


def odds_text(all_odds: Sequence[Odds], title: Title = str) -> str:
    """The chance against a target; with none, the mean, the range and, if alone, a histogram."""
    blocks = []
    for odds in all_odds:
        blocks.append(bold(part_text(odds.part, title)))
        if odds.chance is not None:
            blocks.append(f"Шанс: {bold(percent(odds.chance))}{_as_fraction(odds.chance)}")
        span = f"от {number(odds.low)} до {number(odds.high)}"
        blocks.append(dotted(f"В среднем {_decimal(odds.mean, 2)}", span))
        if odds.chance is None and len(all_odds) == 1:
            blocks += map(code, _histogram(odds))
    return lines(*blocks)


def percent(chance: Fraction, digits: int = 2) -> str:
    """Rounding never makes a thing look certain or impossible."""
    least = Fraction(1, 10**digits)
    if 0 < chance * 100 < least:
        return f"<{_decimal(least, digits)}%"
    if 0 < 100 - chance * 100 < least:
        return f">{_decimal(100 - least, digits)}%"
    return f"{_decimal(chance * 100, digits)}%"


def _decimal(value: Fraction, digits: int) -> str:
    whole, part = divmod(int(abs(value) * 10**digits + Fraction(1, 2)), 10**digits)
    sign = "−" if value < 0 and (whole or part) else ""
    return f"{sign}{whole},{part:0{digits}}".rstrip("0").rstrip(",")


def _as_fraction(chance: Fraction) -> str:
    short = 1 < chance.denominator <= _SHORT_FRACTION
    return f" ({chance.numerator} из {chance.denominator})" if short else ""


def _histogram(odds: Odds) -> Iterator[str]:
    rows = _rows(odds)
    width = max(len(label) for label, _ in rows)
    room = max(min(_LONGEST_BAR, _LINE - width - len("  <0,1% ")), 1)
    tallest = max(ways for _, ways in rows)
    for label, ways in rows:
        bar = "█" * round(Fraction(ways * room, tallest))
        yield f"{label:>{width}} {percent(Fraction(ways, odds.all_ways), 1):>6} {bar}".rstrip()


def _rows(odds: Odds) -> list[tuple[str, int]]:
    """A row for each total; or for equal spans of them, with the long tails in the end rows."""
    if len(odds.ways) <= _ROWS:
        return [(number(total), ways) for total, ways in odds.ways]
    tail = odds.all_ways * _TAIL
    low, high = _past(tail, odds.ways), _past(tail, odds.ways[::-1])
    step = -((low - high - 1) // _ROWS)
    rows: dict[int, list[tuple[int, int]]] = {}
    for total, ways in odds.ways:
        rows.setdefault((min(max(total, low), high) - low) // step, []).append((total, ways))
    return [(_span(row[0][0], row[-1][0]), sum(ways for _, ways in row)) for row in rows.values()]


def _past(tail: Fraction, totals: Sequence[tuple[int, int]]) -> int:
    so_far = accumulate(ways for _, ways in totals)
    return next(total for (total, _), ways in zip(totals, so_far, strict=True) if ways > tail)


def _span(low: int, high: int) -> str:
    if low == high:
        return number(low)
    span = f"{number(low)}…{number(high)}"
    return span if len(span) <= _LINE // 2 else f"{number(low)}…"
