"""/roll, /check and the pad."""

import re
from dataclasses import replace
from itertools import starmap

from domain.game.state import name_key
from domain.own.checks import AnswerCheck, Check, RequestCheck
from domain.own.rolling import Attempt, stat_on
from domain.own.state import OwnGame
from tgbot.game.call import Call
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Keyboard, Result, keyboard, shortened
from tgbot.game.commands.dice import free_dice
from tgbot.game.own_rolls import offering_own_rolls
from tgbot.game.request_cards import answering, awaited_requests
from tgbot.game.requested import APART, answer_button, ask_if_requested, request_line
from tgbot.game.roll_terms import names_an_opponent, read_name_before, refuse_stranger
from tgbot.game.russian import lines
from tgbot.game.stage import Stage
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import everyone_written, own_actor, references, replied_or_asked
from tgbot.own.attempts import AttemptForm, needs_stat, written
from tgbot.own.characters import add_button
from tgbot.own.menus import RollMenu, offered_stats
from tgbot.own.names import Kind, has_tag, label, lexicon
from tgbot.parsing.errors import Ambiguous, quote
from tgbot.parsing.leftovers import Stray
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.speech import counts_something
from tgbot.parsing.spelling import Tier
from tgbot.parsing.targets import doubt_last_name, lone_name, name_with_terms, take_namesakes
from tgbot.parsing.text import capitalized
from tgbot.parsing.words import Words

_PLAIN_DICE = re.compile(r"[0-9]?[dдкk](?:[0-9]++|%|f)(?![\w!])")
_GM_ADDS_STATS = "Если нужной характеристики нет, её впишет мастер."


@verb(
    "roll бросок r бросить ролл",
    summary="Бросить кубики",
    help="Назовите характеристику или бросок из правил: числа и состояния я возьму с листа. "
    "Число со знаком — поправка, без знака — сложность. Мастер может первым словом назвать "
    "персонажа.",
    examples=("/roll внимательность +10 ищу следы", "/roll ужас", "/roll 2d6+1"),
    everyday=True,
    secret=True,
)
@offering_own_rolls
def roll(call: Call[OwnGame]) -> Result:
    if not has_tag(call.args) and (dice := free_dice(call, call.args)):
        _doubt_dice(call)
        return dice
    form = AttemptForm(call)
    apart = form.words.take_keyword(APART)
    who = roller(call, form)
    if call.is_gm and form.words:
        form.words.expect(_another_roll(call))
    opposed = bool(form.words) and names_an_opponent(form.words, call.cast(guesses=False))
    attempt, stage = form.attempt(), call.stage
    menu = RollMenu(stage, "roll", f"#{who}", (who,), form, attempt)
    if menu.is_needed:
        requests = awaited_requests(call, who)
        text = lines(*(request_line(stage, each) for each in requests), menu.text("Что бросаем?"))
        answers = keyboard((answer_button(stage, each, who) for each in requests), 1)
        buttons = answers + menu.buttons()
        if not stage.state.rules.free_stats or form.is_chosen:
            return Ask(text, buttons)
        if call.is_gm or not stage.game.character(who).has_rolled:
            return Ask(text, (*buttons, (add_button(who),)))
        return Ask(lines(text, _GM_ADDS_STATS * bool(attempt.reason)), buttons)
    doubt = None if apart else _doubt(call, who, attempt, opposed)
    return doubt or Check(who, attempt)


def roller(call: Call[OwnGame], form: AttemptForm) -> int:
    """Reads the form, and the name that may open it."""
    named = Slot(call.cast(guesses=call.is_gm))
    if call.is_gm or form.words.next_word.istitle():
        read_name_before(form.names.numbers, form.words, named)
    form.read_one(named)
    # Further on, a name is part of the reason for anyone who has a character to roll for.
    form.read(*(() if call.own else (named,)))
    if call.is_gm and not (call.own or call.replied_character or form.words.last.end):
        refuse_stranger(form.words)
    who = own_actor(call, named.value)
    if form.stat.value and form.number.values and not call.stage.veiled(who):
        form.doubt_retyped(call.stage.state.sheet(who).numbers.get(form.stat.value))
    return who


def _doubt(call: Call[OwnGame], who: int, attempt: Attempt, opposed: bool) -> Ask | None:
    state = call.stage.state
    alike = [
        each
        for each in awaited_requests(call, who)
        if each.roll.judgement and each.roll.judgement.rule == attempt.rule
        if name_key(each.roll.trait) == name_key(attempt.stat)
    ]
    is_missing = attempt.stat and state.rules.free_stats and not has_tag(call.args)
    is_missing = is_missing and not (
        call.stage.veiled(who) or stat_on(state.sheet(who), attempt.stat)
    )
    if not (alike or opposed or is_missing):
        return None
    args = written(attempt, f"#{who}", no_stat=True)
    if alike:
        return ask_if_requested(call, alike, who, args)
    if opposed:
        contest = written(replace(attempt, reason=""), f"#{who}", no_stat=True)
        options = {
            "Кто кого": f"versus {contest} {attempt.reason}",
            "Обычный бросок": f"roll {args}",
        }
        return Ask(
            "Соперник тоже бросает, или это обычный бросок?",
            keyboard(starmap(Button, options.items())),
        )
    stat = Kind.NUMBER.tag(attempt.stat)
    buttons = (Button("Бросить с нулём", f"roll {args}"), Button("Вписать", f"edit #{who} {stat}"))
    return Ask(
        f"{call.stage.name(who)}: на листе нет числа {quote(attempt.stat)}.", keyboard(buttons)
    )


def _doubt_dice(call: Call[OwnGame]) -> None:
    """«d100 внимательность» is how a check is written in many games."""
    words, names = call.words(), lexicon(call.stage)
    if not words.take_pattern(_PLAIN_DICE):
        return
    dice = words.last
    fill(words, Slot(Words.take_modifier))
    if words.text[words.position :].lstrip()[:1] in "+-*/":  # «2d6+сила»
        return
    found = words.peek(names.exact_numbers) or words.peek(names.exact_rolls)
    is_a_track = words.peek(names.exact_tracks)  # «на удачу»
    if found and not is_a_track and not counts_something(words.exposed, found.end):
        options = [
            ("По правилам", words.text[dice.end :].strip()),
            ("Просто кубики", words.leftover().as_reason),
        ]
        raise Ambiguous(
            f"{quote(found.values[0])}: бросить по правилам или просто кубики?", options
        )


def _another_roll(call: Call[OwnGame]) -> Stray:
    """The «Берта воля» of «Рик сила, Берта воля»."""
    names = lexicon(call.stage)

    def has_terms(ahead: Words) -> bool:
        found = names.exact_numbers.find(ahead.text, 0) or names.exact_rolls.find(ahead.text, 0)
        return bool(found and found.tier is Tier.EXACT)

    return name_with_terms(call.cast(guesses=False), has_terms, call.verb)


def pad(stage: Stage[OwnGame]) -> Keyboard:
    state, usual = stage.state, stage.state.rules.rolls[0]
    players = [each.id for each in stage.world.living() if not each.npc]
    stats = offered_stats(state, players) if needs_stat(usual) else []
    rolls = [(shortened(label(stage.glossary, name)), Kind.NUMBER.tag(name)) for name in stats]
    for rule in state.rules.rolls:
        title = shortened(capitalized(rule.name), LABEL_WIDTH[1] - 1) + "…" * needs_stat(rule)
        rolls.append((title, Kind.ROLL.tag(rule.name)))
    buttons = (Button(title, f"roll {tag}", debounced=True) for title, tag in rolls)
    return keyboard((*buttons, Button("Кто кого…", "versus")), 2)


@verb(
    "check проверка",
    summary="Потребовать бросок",
    help="Игроки получают кнопку «Бросить» и не могут менять условия. "
    "В конце можно дописать дедлайн.",
    examples=("/check Рик внимательность -10 в темноте", "/check все ужас"),
    gm=True,
    everyday=True,
)
def check(call: Call[OwnGame]) -> Result:
    form = AttemptForm(call)
    words, named = form.words, Slot(call.cast(), most=len(call.stage.world.characters))
    all_ = Slot(lambda words: call.everyone(words) or None)
    read_name_before(form.names.numbers, words, named)
    # What follows «Рик сила» is terms and the reason, whomever it names.
    while not ((named.values or all_.value) and words.last in (*form.stat.spans, *form.roll.spans)):
        if several := take_namesakes(words, call.cast(guesses=False), counted=True):
            named.values += several
            named.spans.append(words.last)
        elif not form.read_one(named, all_):
            break
    if named.spans[-1:] == [words.last] and not (form.stat.value or form.roll.value):
        refuse_stranger(words)
        doubt_last_name(words, call.cast(), named.values, named.spans)
    form.read()
    who = tuple(dict.fromkeys([*(all_.value or ()), *named.values]))
    who = who or (replied_or_asked(call, words, "Кто бросает?"),)
    everyone = bool(all_.value) and not named.values
    also = "" if all_.value else "Тоже бросает"
    words.expect(lone_name(call.cast(guesses=False), also), _another_roll(call))
    whom = everyone_written(call, who) if everyone else references(who)
    menu = RollMenu(call.stage, "check", whom, who, form, form.attempt())
    if menu.is_needed:
        return Ask(menu.text("Что проверяем?"), menu.buttons())
    return RequestCheck(who, menu.attempt, everyone)


@button_verb("answer")
def answer(call: Call[OwnGame]) -> Result:
    request, who = answering(call, call.words())
    return AnswerCheck(request.id, who)
