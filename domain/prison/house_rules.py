"""The readings that a table may change, by their stored keys."""

from enum import StrEnum

from domain.game.state import World
from domain.game.system import HouseRule
from domain.prison.state import Prison


class Rule(StrEnum):
    CRITICALS_ON_TOTAL = "criticals_on_total"
    WORSE_PENALTY_ONLY = "worse_penalty_only"
    OPPOSED_ATTACKS = "opposed_attacks"
    EXTRA_ATTACK_REPLACES = "extra_attack_replaces"
    DEATH_WAITS_FOR_GM = "death_waits_for_gm"
    BLEEDING_MINUTES = "bleeding_minutes"
    FREEZING_MINUTES = "freezing_minutes"
    FROZEN_MINUTES = "frozen_minutes"


_WEEK = 7 * 24 * 60

HOUSE_RULES: dict[str, HouseRule] = {
    Rule.CRITICALS_ON_TOTAL: HouseRule(),
    Rule.WORSE_PENALTY_ONLY: HouseRule(),
    Rule.OPPOSED_ATTACKS: HouseRule(),
    Rule.EXTRA_ATTACK_REPLACES: HouseRule(),
    Rule.DEATH_WAITS_FOR_GM: HouseRule(),
    Rule.BLEEDING_MINUTES: HouseRule(30, 1, _WEEK),
    Rule.FREEZING_MINUTES: HouseRule(60, 1, _WEEK),
    Rule.FROZEN_MINUTES: HouseRule(60, 1, _WEEK),
}


def house_rule(world: World[Prison], rule: Rule) -> int:
    return world.house_rules.get(rule, HOUSE_RULES[rule].default)
