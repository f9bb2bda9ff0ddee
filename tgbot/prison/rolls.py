"""/roll and /check."""

import re
from dataclasses import replace

from domain.game.state import Request
from domain.prison.checks import AnswerCheck, CanResistCold, Check, FailWithoutRoll, RequestCheck
from domain.prison.rolling import Attempt, Helpless, Purpose
from domain.prison.state import SEVERE, Prison, Stat
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Keyboard, Result, keyboard, shortened
from tgbot.game.commands.dice import free_dice
from tgbot.game.own_rolls import offering_own_rolls
from tgbot.game.request_cards import answering, awaited_requests
from tgbot.game.requested import APART, answer_button, request_line
from tgbot.game.roll_terms import MOST_MODIFIERS, NO_STAT, names_an_opponent, refuse_stranger
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with
from tgbot.game.typed_dice import after_d100
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import everyone_written, own_actor, references, replied_or_asked
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.leftovers import Stray
from tgbot.parsing.slots import Slot, fill, fill_one, keyword
from tgbot.parsing.speech import counts_something, is_a
from tgbot.parsing.spelling import Tier
from tgbot.parsing.targets import doubt_last_name, lone_name, name_with_terms, take_namesakes
from tgbot.parsing.words import Words
from tgbot.prison.attempts import (
    AttemptForm,
    chance,
    difficulty_options,
    stat_options,
    stat_titles,
    terms_text,
    written,
)
from tgbot.prison.requested import unless_requested
from tgbot.prison.vocabulary import CASTES, COLD_TRACK, EXACT_STATS
from tgbot.prison.whom import listener_options, read_name_before_stat

COLD, INFLUENCE = "Холод", "Влияние"
_OTHER_DIE = re.compile(r"[0-9]?[dдкk][0-9]++(?!\w)")
_D100 = re.compile(r"1?[dдкk](?:100|%)", re.IGNORECASE)


@verb(
    "roll бросок r бросить ролл",
    summary="Бросить кубик",
    help="Характеристику и штрафы я беру с листа. Число без знака — сложность (обычно 50), "
    "со знаком — бонус или штраф. Мастер может первым словом назвать персонажа.",
    examples=("/roll сила 60 +10 ломаю дверь", "/roll башка очень сложно", "/roll 2d6+1"),
    everyday=True,
    secret=True,
)
@offering_own_rolls
def roll(call: Call[Prison]) -> Result:
    if not _is_a_check(call) and (dice := free_dice(call, call.args)):
        _doubt_other_die(call)
        return dice
    form = AttemptForm(call.words(), call.stage.glossary)
    apart = form.words.take_keyword(APART)
    named = Slot(call.cast(guesses=call.is_gm))
    if call.is_gm or form.words.next_word.istitle():
        read_name_before_stat(call, form.words, named)
    fill_one(form.words, *form.slots, named)
    # Further on, a name is part of the reason for anyone who has a character to roll for.
    form.read(*(() if call.own else (named,)))
    if call.is_gm and not (call.own or call.replied_character or form.words.last.end):
        refuse_stranger(form.words)
    who = own_actor(call, named.value)
    opposed = bool(form.words) and names_an_opponent(form.words, call.cast(guesses=False))
    if call.is_gm and form.words:
        form.words.expect(_another_roll(call))
    stats = None if call.stage.veiled(who) else call.stage.state.sheet(who).stats
    attempt = form.attempt(stats, call.is_gm)
    if not attempt.stat and not form.no_stat.value:
        return _which_roll(call, who, attempt)
    args = written(attempt, f"#{who}", "" if attempt.stat else NO_STAT)
    if opposed and attempt.stat and not attempt.difficulty:
        contest = written(replace(attempt, reason=""), f"#{who}")
        buttons = (
            Button("Кто кого", f"versus {contest} {attempt.reason}"),
            Button("Обычный бросок", f"roll {args}"),
        )
        return Ask("Соперник тоже бросает, или это обычный бросок?", keyboard(buttons))
    return Check(who, attempt) if apart else unless_requested(call, Check(who, attempt), args)


def _is_a_check(call: Call[Prison]) -> bool:
    """«d100+20 прон» names a stat, so it is more than a die."""
    if (words := after_d100(call)) is None:
        return False
    fill(words, Slot(Words.take_modifier, most=MOST_MODIFIERS), Slot(Words.take_threshold))
    stats = call.stage.glossary.of(EXACT_STATS)
    stat = words.peek(stats)
    if stat and counts_something(words.exposed, stat.end):  # «сила воли»
        options = [
            (stats.title(stat.values[0]), _D100.sub("", words.text, 1)),
            ("Просто кубик", words.leftover().as_reason),
        ]
        raise Ambiguous("Бросить по характеристике, с листом, или просто кубик?", options)
    return stat is not None


def _doubt_other_die(call: Call[Prison]) -> None:
    """«d20 сила» is how a check is written in other games."""
    words = call.words()
    if not words.take_pattern(_OTHER_DIE):
        return
    die = words.last
    fill(words, Slot(Words.take_modifier, most=MOST_MODIFIERS))
    stats = call.stage.glossary.of(EXACT_STATS)
    is_a_term = words.text[words.position :].lstrip().startswith("+")  # «2d6+сила»
    stat = None if is_a_term else words.peek(stats)
    if stat and stat.tier is Tier.EXACT and not counts_something(words.exposed, stat.end):
        options = [
            (f"{stats.title(stat.values[0])}: к100", words.text[die.end :].strip()),
            ("Просто кубик", words.leftover().as_reason),
        ]
        raise Ambiguous("Характеристику проверяют на к100. Бросить её или просто кубик?", options)


def _another_roll(call: Call[Prison]) -> Stray:
    """The «Щегол прон» of «Лом сила, Щегол прон»."""

    def has_terms(ahead: Words) -> bool:
        stat = call.stage.glossary.of(EXACT_STATS).find(ahead.text, 0)
        is_a_tool = stat and is_a(ahead.text[: stat.end], "NOUN", "ablt")  # «Кабана силой»
        return bool(stat and not is_a_tool)

    return name_with_terms(call.cast(guesses=False), has_terms, call.verb)


def _which_roll(call: Call[Prison], who: int, attempt: Attempt) -> Ask:
    stage, requests = call.stage, awaited_requests(call, who)
    options = (
        *stat_options(stage, who, attempt, f"#{who}"),
        *difficulty_options(attempt, f"#{who}"),
    )
    text = lines(
        *(request_line(stage, each) for each in requests),
        dotted(stage.name(who), terms_text(attempt)),
        "Что бросаем?",
    )
    answers = keyboard((answer_button(stage, each, who) for each in requests), 1)
    return Ask(text, answers + keyboard(Button(label, f"roll {args}") for label, args in options))


def pad(stage: Stage[Prison]) -> Keyboard:
    titles = (*stat_titles(stage), (NO_STAT, NO_STAT))
    rolls = (Button(label, f"roll {title}", debounced=True) for label, title in titles)
    menus = (Button("Кто кого…", "versus"), Button(f"{INFLUENCE}…", "influence"))
    return (*keyboard(rolls, 2), menus)


@verb(
    "check проверка",
    summary="Потребовать бросок",
    help="Игроки получают кнопку «Бросить» и не могут менять условия. Вместо характеристики "
    "можно написать «холод» или «влияние» и того, на кого влияют. В конце можно дописать дедлайн.",
    examples=(
        "/check Лом сила 60 дверь",
        "/check все башка",
        "/check Седой влияние Щегол",
        "/check Лом холод",
        "/check все башка до пятницы 21:00",
    ),
    gm=True,
    everyday=True,
)
def check(call: Call[Prison]) -> Result:
    form = AttemptForm(call.words(), call.stage.glossary)
    named = Slot(call.cast(), most=len(call.stage.world.characters))
    all_ = Slot(lambda words: call.everyone(words) or None)
    cold = keyword(COLD, "мороз", "морозко", *call.stage.glossary.spellings(COLD_TRACK))
    sway = keyword(INFLUENCE)
    read_name_before_stat(call, form.words, named)
    while not sway.value:
        if several := take_namesakes(form.words, call.cast(guesses=False), counted=True):
            named.values += several
            named.spans.append(form.words.last)
        elif not fill_one(form.words, *form.slots, named, all_, cold, sway):
            break
        if (named.values or all_.value) and form.stat.spans == [form.words.last]:
            form.read()  # What follows «Лом сила» is terms and the reason.
            break
    if named.spans[-1:] == [form.words.last] and not form.stat.value:
        refuse_stranger(form.words)
        doubt_last_name(form.words, call.cast(), named.values, named.spans)
    listener, caste = Slot(call.cast()), Slot(call.stage.glossary.of(CASTES))
    if sway.value:
        form.read(listener, caste)
    target = listener.value or caste.value
    chosen = [*(who for who in all_.value or () if who != target), *named.values]
    who = tuple(dict.fromkeys(chosen)) or (replied_or_asked(call, form.words, "Кто бросает?"),)
    everyone = bool(all_.value) and not named.values
    also = "" if all_.value else "Тоже бросает"
    form.words.expect(lone_name(call.cast(guesses=False), also), _another_roll(call))
    attempt = replace(form.attempt(), listener=target, against_cold=bool(cold.value))
    if attempt.stat and (sway.value or (cold.value and attempt.stat is not Stat.TOUGHNESS)):
        raise Invalid("Для влияния и холода характеристику выбираю я: уберите её из команды.")
    names = everyone_written(call, who) if everyone else references(who)
    if sway.value and target is None:
        options = listener_options(call, who)
        first = f"{names} {INFLUENCE}"
        raise Ambiguous(
            "На кого влияем?", [(label, written(attempt, first, one)) for label, one, _ in options]
        )
    if attempt.stat or form.no_stat.value or sway.value or cold.value:
        return RequestCheck(who, attempt, everyone=everyone)
    raise _which_check(call.stage, who, names, attempt)


def _which_check(
    stage: Stage[Prison], who: tuple[int, ...], named: str, attempt: Attempt
) -> Ambiguous:
    alone = who[0] if len(who) == 1 else None
    cold_odds = chance(stage, alone, replace(attempt, against_cold=True))
    return Ambiguous(
        f"{dotted(listed(map(stage.name, who)), terms_text(attempt))}\nЧто проверяем?",
        [
            *stat_options(stage, alone, attempt, named),
            (dotted(COLD, cold_odds), written(attempt, named, COLD)),
            (INFLUENCE, written(attempt, named, INFLUENCE)),
            *difficulty_options(attempt, named),
        ],
    )


@button_verb("answer")
def answer(call: Call[Prison]) -> Result:
    request, who = answering(call, call.words())
    return AnswerCheck(request.id, who)


@button_verb("noroll", gm=True)
def fail_without_roll(call: Call[Prison]) -> Result:
    request, who = answering(call, call.words())
    return FailWithoutRoll(request.id, who)


def request_buttons(stage: Stage[Prison], request: Request) -> Keyboard:
    if request.roll.purpose != Purpose.COLD:
        return ()
    alone = len(request.characters) == 1
    return keyboard(
        Button(
            "Провал без броска" + ("" if alone else f": {shortened(stage.name(who), 11)}"),
            f"noroll {request.id} #{who}",
        )
        for who in request.awaited
        if stage.state.sheet(who).health <= SEVERE or stage.veiled(who)
    )


explain_with(
    {
        Helpless: "{name} сейчас без сознания или при смерти и действовать не может.",
        CanResistCold: "{name} ещё может сопротивляться холоду: нужен бросок.",
    }
)
