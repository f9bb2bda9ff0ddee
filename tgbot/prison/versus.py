"""/versus, and the card on which another player answers a challenge."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from domain.game.roll import Roll
from domain.prison import challenges as rules
from domain.prison.contests import opposed_odds
from domain.prison.rolling import Attempt, with_sheet
from domain.prison.state import Challenge, Prison, Stat
from tgbot.game.call import Call
from tgbot.game.cards import Card, Result
from tgbot.game.challenge_cards import open_challenge_card
from tgbot.game.roll_terms import MOST_MODIFIERS, NO_STAT, take_no_stat
from tgbot.game.russian import dotted
from tgbot.game.stage import Stage
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import own_actor, references, target_or_asked, who_acts
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.spelling import Tier
from tgbot.parsing.targets import lone_name, put_names_first
from tgbot.parsing.words import Words
from tgbot.prison.attempts import LATE_TERMS, Option, stat_label, written
from tgbot.prison.vocabulary import STATS
from tgbot.prison.whom import read_name_before_stat

_OWNER = re.compile(
    r"(?:(?:против|а|и|на) )?"
    r"(?:(?P<ours>(?:мо|сво)(?:я|е|й|ю|ей|им)|у меня)|(?P<theirs>(?:у н)?(?:его|ее)))(?= )"
)


def _odds(stage: Stage[Prison], first: Roll, second: Roll) -> str:
    if any(side.character and stage.veiled(side.character) for side in (first, second)):
        return ""
    return f"{opposed_odds(stage.world, first, second)}%"


def versus_chance(stage: Stage[Prison], versus: rules.Versus) -> str:
    sides = ((versus.character, versus.attempt), (versus.opponent, versus.resistance))
    first, second = (
        with_sheet(stage.world, who, rules.opposed(attempt.terms(by_gm=False)))
        for who, attempt in sides
    )
    return _odds(stage, first, second)


@verb(
    "versus против vs",
    summary="Кто кого: бросок против другого",
    help="Оба бросают и сравнивают результаты. Одна характеристика — у обоих, две — ваша и "
    "соперника. Персонаж другого игрока отвечает кнопкой.",
    examples=("/versus Кабан сила", "/versus Лом сила Кабан прон"),
    secret=True,
    rolls=True,
)
def versus(call: Call[Prison]) -> Result:
    words = call.words()
    put_names_first(words, call.cast(guesses=False))
    names, no_stat = Slot(call.cast(), most=2), Slot(take_no_stat)
    stats = Slot(call.stage.glossary.of(STATS), most=2)
    modifiers = Slot(Words.take_modifier, most=MOST_MODIFIERS)
    read_name_before_stat(call, words, names, or_alone=True)
    owners = Slot(partial(_take_owner, call), most=2)
    fill(words, stats, names, no_stat, Slot(Words.take_d100, most=2), modifiers, owners)
    if words.take_threshold() is not None:
        raise Invalid("Здесь нет сложности: побеждает больший результат. Бонус пишется так: +10.")
    words.expect(*LATE_TERMS, lone_name(call.cast(guesses=False)))
    opponent = names.values[-1] if names.values else target_or_asked(call, words, "Против кого?")
    if len(names.values) == 2:
        who = own_actor(call, names.value)
    else:
        who = who_acts(
            call, opponent, "{} " + ("" if names.values else f"#{opponent} ") + call.args
        )

    # In «Лом сила +10 Кабан прон −5» each side has its own terms.
    in_turn = len(names.values) == 2 and stats.values and stats.span.start < names.spans[1].start
    border = names.spans[1].start if in_turn else len(words.text)
    placed = list(zip(modifiers.values, modifiers.spans, strict=True))
    ours = tuple(value for value, span in placed if span.start < border)
    theirs = tuple(value for value, span in placed if span.start >= border)
    both: list[Stat | None] = [*stats.values]
    if no_stat.value or not both:
        both.insert(sum(span < no_stat.span for span in stats.spans), None)
    if owners.value and len(stats.values) == 2:  # «моя сила +10, его прон», in either order.
        ours = tuple(value for value, span in placed if span.start < stats.spans[1].start)
        theirs = tuple(value for value, span in placed if span.start >= stats.spans[1].start)
        if (owners.value == "theirs") == (owners.span < stats.span):
            both, ours, theirs = both[::-1], theirs, ours
    attempt = Attempt(both[0], modifiers=ours, reason=words.rest())
    command = rules.Versus(who, attempt, opponent, Attempt(both[-1], modifiers=theirs))
    if stats.values or no_stat.value:
        return command
    question = f"{call.stage.name(who)} и {call.stage.name(opponent)}: чем меряются?"
    raise Ambiguous(question, _same_stat_options(call.stage, command))


def _take_owner(call: Call[Prison], words: Words) -> str | None:
    """Whose the stat that comes next is."""
    ahead = words.ahead(words.position)
    found = ahead.take_pattern(_OWNER)
    stat = found and ahead.peek(call.stage.glossary.of(STATS))
    if not found or not stat or stat.tier is Tier.TYPO:
        return None
    words.skip_to(ahead.position)
    return found.lastgroup


def _same_stat_options(stage: Stage[Prison], versus: rules.Versus) -> Iterable[Option]:
    both = references((versus.character, versus.opponent))
    for stat in (*Stat, None):
        chosen = replace(
            versus, attempt=replace(versus.attempt, stat=stat), resistance=Attempt(stat)
        )
        label = stat_label(stage, versus.character, stat) if stat else NO_STAT
        args = written(chosen.attempt, both, "" if stat else NO_STAT)
        yield dotted(label, versus_chance(stage, chosen)), args


@button_verb("oppose")
def accept(call: Call[Prison]) -> Result:
    return rules.AcceptChallenge(call.words().take_reference() or 0)


def challenge_card(stage: Stage[Prison], challenge: Challenge) -> Card:
    first, second = rules.sides_of(stage.world, challenge)
    return open_challenge_card(stage, challenge, _odds(stage, second, first))
