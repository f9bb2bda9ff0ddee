"""Which rerolls a conflict still allows, and what they are worth."""

from fractions import Fraction

from domain.game.roll import Verdict
from domain.game.rolls import Judge
from domain.stakes.state import Campaign, Conflict, Kind, Stake, Trait


def judge(stake: Stake, threshold: int | None = None) -> Judge:
    """With no threshold, here and in `chance`, the book's."""
    least = threshold or stake.threshold
    return lambda face, total: Verdict.SUCCESS if total >= least else Verdict.FAILURE


def chance(stake: Stake, bonus: int = 0, dice: int = 1, threshold: int | None = None) -> Fraction:
    """That at least one of so many dice wins."""
    losing_faces = max(0, min((threshold or stake.threshold) - bonus - 1, 100))
    return 1 - Fraction(losing_faces, 100) ** dice


def is_vetoed(conflict: Conflict, source: Trait) -> bool:
    return any(each.vetoed and each.source == source for each in conflict.attempts)


def combine(conflict: Conflict, one: Trait, other: Trait) -> bool:
    """Whether one conflict may draw on both."""
    if one.kind is other.kind:
        return one == other
    return conflict.all_combine or Kind.ABILITY not in (one.kind, other.kind)


def runs_down(conflict: Conflict, source: Trait) -> bool:
    return source.kind is Kind.CLASS or conflict.per_chapter


def rerolls_left(campaign: Campaign, conflict: Conflict) -> dict[Trait, int]:
    """Each source that may be used next, and how many times."""
    used = conflict.used
    left = {}
    for source in conflict.sources:
        times = source.value - used.count(source)
        if source.kind is Kind.CLASS:
            times = min(times, campaign.pool(conflict.character))
        elif conflict.per_chapter:
            times = min(times, source.value - campaign.spent(conflict.character, source))
        fits = all(combine(conflict, source, other) for other in used)
        if times > 0 and fits and not is_vetoed(conflict, source):
            left[source] = times
    return left


def most_rerolls(campaign: Campaign, conflict: Conflict) -> int:
    """How many more the best choice of sources gives."""
    best = dict.fromkeys(Kind, 0)
    for source, times in rerolls_left(campaign, conflict).items():
        best[source.kind] = max(best[source.kind], times)
    if conflict.all_combine:
        return sum(best.values())
    return max(best[Kind.CLASS] + best[Kind.SKILL], best[Kind.ABILITY])
