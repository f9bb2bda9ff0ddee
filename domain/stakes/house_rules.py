"""The keys of this system's house rules, and their defaults."""

from domain.game.system import HouseRule
from domain.stakes.state import DEFAULT_TRACK, LARGEST_TRACK, Gauge

ALL_COMBINE = "all_combine"
PER_CHAPTER = "per_chapter"

HOUSE_RULES = {
    ALL_COMBINE: HouseRule(),
    PER_CHAPTER: HouseRule(),
    # What a new character starts with.
    **{gauge.value: HouseRule(DEFAULT_TRACK, 1, LARGEST_TRACK) for gauge in Gauge},
}
