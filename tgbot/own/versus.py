"""/versus, and the answer to a challenge."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from domain.challenges import Challenge
from domain.game.refusals import Refusal
from domain.own.contests import AcceptChallenge, OutcomesCompared, Versus, chance_to_win, plans_for
from domain.own.rolling import Attempt
from domain.own.state import OwnGame
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Card, Result
from tgbot.game.challenge_cards import open_challenge_card
from tgbot.game.roll_terms import read_name_before
from tgbot.game.stage import Stage
from tgbot.game.telling import tell
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import own_actor, references, target_or_asked, who_acts
from tgbot.own.attempts import AttemptForm
from tgbot.own.menus import RollMenu, whole_percent
from tgbot.parsing.errors import Invalid
from tgbot.parsing.slots import Slot
from tgbot.parsing.targets import lone_name, put_names_first


@verb(
    "versus против vs",
    summary="Кто кого: бросок против другого",
    help="Оба делают один бросок, и побеждает лучший исход; одинаковые — ничья. Одна "
    "характеристика — у обоих, две — ваша и соперника. Персонаж другого игрока отвечает кнопкой.",
    examples=("/versus Берта внимательность", "/versus Рик внимательность Берта воля"),
    secret=True,
    rolls=True,
)
def versus(call: Call[OwnGame]) -> Result:
    form = AttemptForm(call, stats=2)
    words, names = form.words, Slot(call.cast(), most=2)
    put_names_first(words, call.cast(guesses=False))
    read_name_before(form.names.numbers, words, names, or_alone=True)
    form.read(names)
    words.expect(lone_name(call.cast(guesses=False)))
    opponent = names.values[-1] if names.values else target_or_asked(call, words, "Против кого?")
    if len(names.values) == 2:
        who = own_actor(call, names.value)
    else:
        who = who_acts(call, opponent, "{} " + f"#{opponent} " * (not names.values) + call.args)
    # In «Рик сила +1 Берта воля −2» each side has its own terms.
    in_turn = len(names.values) == 2 and form.stat.values and form.stat.span < names.spans[1]
    border = names.spans[1].start if in_turn else len(words.text)
    placed = list(zip(form.modifiers.values, form.modifiers.spans, strict=True))
    ours = tuple(value for value, span in placed if span.start < border)
    theirs = tuple(value for value, span in placed if span.start >= border)
    attempt, stage = replace(form.attempt(), modifiers=ours), call.stage
    command = Versus(who, attempt, opponent, ["", *form.stat.values][-1], theirs)
    menu = RollMenu(stage, "versus", references((who, opponent)), (who, opponent), form, attempt)
    if not menu.is_needed:
        return command
    if theirs or command.stat != attempt.stat:
        raise Invalid("Для этого броска нужна сложность: допишите её, например «сл 10».")

    def odds(chosen: Attempt, buttons: int) -> Fraction | None:
        both = replace(command, attempt=chosen, stat=chosen.stat)
        sides = (chosen.terms(by_gm=False), both.resistance.terms(by_gm=False))
        return _chance(stage, Challenge(0, 0, who, opponent, sides), who, buttons)

    return Ask(menu.text("Чем меряются?"), menu.buttons(odds))


def _chance(stage: Stage[OwnGame], challenge: Challenge, who: int, buttons: int) -> Fraction | None:
    if not (stage.veiled(challenge.challenger) or stage.veiled(challenge.opponent)):
        with suppress(Refusal):
            first, second = plans_for(stage.state, challenge)
            ours, theirs = (first, second) if who == challenge.challenger else (second, first)
            return chance_to_win(ours, theirs, buttons)
    return None


@button_verb("oppose")
def accept(call: Call[OwnGame]) -> Result:
    return AcceptChallenge(call.words().take_reference() or 0)


def challenge_card(stage: Stage[OwnGame], challenge: Challenge) -> Card:
    buttons = len(stage.state.challenges)
    percent = whole_percent(_chance(stage, challenge, challenge.opponent, buttons))
    return open_challenge_card(stage, challenge, "" if percent is None else f"{percent}%")


@tell.register
def _(event: OutcomesCompared, stage: Stage[OwnGame]) -> str:
    return "⚖️ Ничья" if event.winner is None else f"🏆 Побеждает {stage.title(event.winner)}"
