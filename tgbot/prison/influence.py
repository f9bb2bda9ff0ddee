"""/influence: swaying a character or a caste, against a difficulty or a roll."""

import re
from dataclasses import replace

from domain.prison.challenges import Versus
from domain.prison.checks import Check
from domain.prison.rolling import Attempt
from domain.prison.state import Prison, Stat
from tgbot.game.call import Call
from tgbot.game.cards import Result
from tgbot.game.requested import APART
from tgbot.game.russian import dotted
from tgbot.game.stage import Stage
from tgbot.game.verbs import verb
from tgbot.game.whom import own_actor, references, who_acts
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.slots import Slot, fill_one, keyword
from tgbot.parsing.targets import lone_name, put_names_first
from tgbot.parsing.text import fold
from tgbot.prison.attempts import AttemptForm, chance, difficulty_options, terms_text, written
from tgbot.prison.requested import unless_requested
from tgbot.prison.versus import versus_chance
from tgbot.prison.vocabulary import CASTES, STATS
from tgbot.prison.whom import listener_options, most_names

AGAINST = "против"
OPPOSED = "встречный"
_BARE_AGAINST = re.compile(f"{AGAINST}$")


@verb(
    "influence влияние повлиять",
    summary="Повлиять на персонажа или касту",
    help="Характеристику и бонус от авторитета я выбираю по кастам. Со словом «против» и "
    "характеристикой собеседника бросок будет противопоставительным.",
    examples=("/influence Щегол 60", "/influence работяги", "/influence Щегол против башка"),
    secret=True,
    rolls=True,
)
def influence(call: Call[Prison]) -> Result:
    form = AttemptForm(call.words(), call.stage.glossary)
    apart = form.words.take_keyword(APART)
    most = most_names(call, form.words)
    if most > 1:
        put_names_first(form.words, call.cast(guesses=False))
    names, caste = Slot(call.cast(), most=most), Slot(call.stage.glossary.of(CASTES))
    resisted = keyword(OPPOSED)
    while not caste.value and len(names.values) < most:
        # Until somebody is named, «Башка» is a listener rather than a stat.
        slots = (*form.slots, names) if names.values else (names, *form.slots)
        if not fill_one(form.words, *slots, caste, resisted):
            break
    form.read(resisted)
    if form.stat.value and AGAINST not in fold(form.words.text[: form.stat.span.start]):
        title = STATS.title(form.stat.value)
        label = call.stage.glossary.label(form.stat.value, title)
        options = [("Обычное влияние", ""), (f"Против: {label}", f"{AGAINST} {title}")]
        question = "Свою характеристику называть не нужно. Или ею сопротивляется собеседник?"
        raise form.words.ask(question, options, at=form.stat.span)
    if form.words and not (form.words.last.end or call.replied_character):
        raise form.words.unknown_name()
    against = form.words.take_pattern(_BARE_AGAINST)
    form.words.expect(lone_name(call.cast(guesses=False)))
    attempt = replace(form.attempt(), stat=None)
    named = [*names.values]
    replied = call.replied_character.id if call.replied_character else None
    listener = caste.value or (named.pop() if named else replied)
    resistance = f"{AGAINST} {STATS.title(form.stat.value)}" if form.stat.value else ""
    rest = resistance or (OPPOSED if resisted.value or against else "")
    if listener is None:
        raise _which_listener(call, attempt, rest)
    character = listener if isinstance(listener, int) else None
    whom = f"#{listener}" if isinstance(listener, int) else CASTES.title(listener)
    if named:
        who = own_actor(call, named[0])
    else:
        who = who_acts(call, character, written(attempt, "{}", whom, rest))
    attempt = replace(attempt, listener=listener)
    if rest:
        return _resisted_influence(call.stage, who, attempt, form.stat.value)
    check = Check(who, attempt)
    return check if apart else unless_requested(call, check, written(attempt, whom))


def _which_listener(call: Call[Prison], attempt: Attempt, resistance: str) -> Ambiguous:
    who = None if call.is_gm else call.actor()
    options = [
        (
            dotted(
                label, "" if resistance else chance(call.stage, who, replace(attempt, listener=one))
            ),
            written(attempt, whom, resistance),
        )
        for label, whom, one in listener_options(call, {who})
        if isinstance(one, int) or not resistance
    ]
    if resistance:
        return Ambiguous("На кого влияем?", options)
    options += [
        *difficulty_options(attempt),
        ("Собеседник тоже бросает", written(attempt, OPPOSED)),
    ]
    return Ambiguous(f"{dotted('Влияние', terms_text(attempt))}\nНа кого влияем?", options)


def _resisted_influence(
    stage: Stage[Prison], who: int, attempt: Attempt, resistance: Stat | None
) -> Versus:
    listener = attempt.listener
    if not isinstance(listener, int):
        raise Invalid("Каста не может бросать в ответ: назовите персонажа.")
    if attempt.difficulty:
        raise Invalid("Нужно что-то одно: либо сложность, либо характеристика собеседника.")
    if resistance:
        return Versus(who, attempt, listener, Attempt(resistance))
    raise Ambiguous(
        f"Чем сопротивляется {stage.name(listener)}?",
        (
            (
                dotted(
                    stage.glossary.of(STATS).title(stat),
                    versus_chance(stage, Versus(who, attempt, listener, Attempt(stat))),
                ),
                written(replace(attempt, stat=stat), references((who, listener)), AGAINST),
            )
            for stat in Stat
        ),
    )
