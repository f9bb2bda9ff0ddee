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
from tgbot.game.cards import Button, Card, Result
from tgbot.game.roll_text import term_text
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, numbered, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import own_actor, references
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.spelling import Tier
from tgbot.parsing.targets import lone_name, put_names_first
from tgbot.parsing.words import Words
from tgbot.prison.attempts import (
    LATE_TERMS,
    MOST_MODIFIERS,
    Option,
    stat_label,
    take_no_stat,
    written,
)
from tgbot.prison.roll_text import roll_title
from tgbot.prison.vocabulary import NO_STAT, STATS
from tgbot.prison.whom import read_name_before_stat, target_or_asked, who_acts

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


@button_verb("backoff")
def decline(call: Call[Prison]) -> Result:
    return rules.DropChallenge(call.words().take_reference() or 0)


def _challenge_text(stage: Stage[Prison], challenge: Challenge) -> str:
    def side(who: int, roll: Roll) -> str:
        terms = (term_text(stage, roll, term) for term in roll.terms)
        return " ".join([f"{stage.title(who)}:", roll_title(stage, roll), *terms])

    return lines(
        dotted("⚖️ Вызов", challenge.sides[0].reason),
        *map(side, (challenge.challenger, challenge.opponent), challenge.sides),
    )


def challenge_card(stage: Stage[Prison], challenge: Challenge) -> Card:
    text = lines(
        numbered(_challenge_text(stage, challenge), challenge.id),
        f"⏳ Отвечает {stage.mention(challenge.opponent)}",
    )
    first, second = rules.sides_of(stage.world, challenge)
    buttons = (
        Button(dotted("Бросить", _odds(stage, second, first)), f"oppose {challenge.id}", "primary"),
        Button("Отказаться", f"backoff {challenge.id}"),
    )
    return Card(text, (buttons,), _key(challenge), scene=challenge.scene)


def closed_challenge_card(stage: Stage[Prison], challenge: Challenge, outcome: str) -> Card:
    head = numbered(_challenge_text(stage, challenge), challenge.id)
    return Card(lines(head, outcome), key=_key(challenge), scene=challenge.scene, refresh=True)


def _key(challenge: Challenge) -> str:
    return f"challenge.{challenge.id}"


@tell.register
def _(event: rules.ChallengeMade, stage: Stage[Prison]) -> str:
    return _challenge_text(stage, event.challenge)


@tell.register
def _(event: rules.ChallengeDropped, stage: Stage[Prison]) -> str:
    challenge = event.challenge
    names = f"{stage.name(challenge.challenger)} и {stage.name(challenge.opponent)}"
    return f"⚖️ Вызов {action_number(challenge.id)} снят: {names} не бросают"


explain_with(
    {
        rules.ChallengeClosed: "На этот вызов уже ответили, или его сняли.",
        rules.AlreadyChallenged: "{name} ещё думает над прошлым вызовом. Подождите "
        "или снимите его.",
    }
)
