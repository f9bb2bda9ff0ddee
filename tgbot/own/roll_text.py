"""How a rulebook's roll is written: its title, its dice, and the numbers that decided."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from domain.dice.limits import DICE_CAST
from domain.dice.play.rolls import record_of
from domain.dice.record import Worked
from domain.dice.tree import Chain, Name, Node, Number, Pool
from domain.game.roll import BY_GM, Roll, Term
from domain.own.rolling import Attempt
from domain.own.rulebook.formulas import tree_of
from domain.own.rulebook.model import DIFFICULTY, MODIFIER, VALUE, Outcome, named
from domain.own.rulebook.rolls import Compared
from domain.own.state import OwnGame
from tgbot.game.dice_text import working_text
from tgbot.game.roll_text import first_faces, term_text
from tgbot.game.russian import dotted, lines, number
from tgbot.game.stage import Stage
from tgbot.markup import bold, clip, italic
from tgbot.own.names import label
from tgbot.own.rulebook_text import ROLL_WORDS, change_text, decided_text
from tgbot.parsing.text import capitalized

_LINE_LENGTH = 30  # On a phone.
_REMARK_LENGTH = 200

# For `$value` and `$modifier`: each of their parts, with its label.
_Parts = Mapping[str, Sequence[tuple[int, str]]]


def attempt_title(stage: Stage[OwnGame], attempt: Attempt) -> str:
    """The usual roll goes by its stat alone."""
    rolls, stat = stage.state.rules.rolls, label(stage.glossary, attempt.stat)
    rule = named(rolls, attempt.rule)
    if stat and rule is rolls[0]:
        return stat
    is_chosen = stat and not (rule and rule.stat == attempt.stat)
    return capitalized(attempt.rule) + (f" ({stat})" if is_chosen else "")


def roll_title(stage: Stage[OwnGame], roll: Roll) -> str:
    assert roll.judgement
    title = attempt_title(stage, Attempt(roll.judgement.rule, roll.trait))
    return ", ".join(filter(None, (title, roll.judgement.difficulty.lower())))


def roll_headline(stage: Stage[OwnGame], roll: Roll) -> str:
    return dotted(roll_title(stage, roll), roll.reason)


def judged_dice(stage: Stage[OwnGame], roll: Roll) -> str:
    """What the dice formula adds stands beside the dice, and all the rest on a line below."""
    if roll.total is None or not roll.judgement:
        return "Кубики видит только мастер" if roll.blind else first_faces(roll, DICE_CAST)
    numbers, title = dict(roll.judgement.numbers), stage.presenter.number_title
    parts = {
        VALUE: [(numbers.get(VALUE, 0), roll.trait)] * bool(roll.trait),
        MODIFIER: [(term.value, _term_label(term)) for term in roll.terms],
    }
    record, shown = record_of(roll), set[str]()
    worked = _spelled_out(record.results[0].working, parts, shown)
    dice = working_text(
        worked, lambda name: title(roll.trait if name == VALUE and roll.trait else name)
    )
    if not isinstance(worked.node, Pool) or len(roll.dice) != 1 or worked.node.steps:
        dice = f"{dice if roll.dice else 'Ни одного кубика'} = {bold(number(roll.total))}"
    shown |= numbers.keys() - {VALUE, MODIFIER, DIFFICULTY, *dict(record.names)}
    compared = tuple(Compared(*each) for each in roll.judgement.decided)
    if any(Name(DIFFICULTY) in (tree_of(each.left), tree_of(each.right)) for each in compared):
        shown.add(DIFFICULTY)
    given = _given(stage, roll, {name: n for name, n in numbers.items() if name not in shown})
    below = (", ".join(given), decided_text(compared))
    join = dotted if len(dotted(*below)) <= _LINE_LENGTH else lines
    return lines(dice, join(*below))


def _term_label(term: Term) -> str:
    return term.name or ("от мастера" if term.kind == BY_GM else "от игрока")


def _given(stage: Stage[OwnGame], roll: Roll, numbers: Mapping[str, int]) -> Iterator[str]:
    title = stage.presenter.number_title
    if VALUE in numbers and roll.trait:
        yield f"{title(roll.trait)} {number(numbers[VALUE])}"
    if MODIFIER in numbers:
        yield from (term_text(stage, roll, term) for term in roll.terms)
    yield from (
        f"{title(name)} {number(n)}" for name, n in numbers.items() if name not in ROLL_WORDS
    )
    difficulty = f" {number(numbers[DIFFICULTY])}" if DIFFICULTY in numbers else ""
    if difficulty or roll.own_threshold:
        yield f"сложность{difficulty}" + " выбрал игрок" * roll.own_threshold


def _spelled_out(worked: Worked, parts: _Parts, shown: set[str]) -> Worked:
    """A sum with the stat and each modifier under its own name. It adds them to `shown`."""
    chain = worked.node
    if isinstance(chain, Pool) and worked.dice:  # The dice themselves show how many there are.
        return replace(worked, node=replace(chain, count=Number(len(worked.dice))))
    if isinstance(chain, Pool):
        return Worked(Number(0), 0)
    if isinstance(chain, Name) and chain.name != MODIFIER:
        shown.add(chain.name)
    operands = tuple(_spelled_out(each, parts, shown) for each in worked.operands)
    if not isinstance(chain, Chain):
        return replace(worked, operands=operands)
    terms: list[tuple[str, Node, Worked]] = []
    for (sign, node), operand in zip(chain.rest, operands[1:], strict=True):
        if sign == "+" and isinstance(node, Name) and node.name in parts:
            shown.add(node.name)
            for value, text in parts[node.name]:
                terms.append(
                    ("-" if value < 0 else "+", Name(text), Worked(Name(text), abs(value)))
                )
        else:
            terms.append((sign, node, operand))
    if not terms:
        return operands[0]
    spelled = Chain(chain.first, tuple(term[:2] for term in terms))
    return replace(worked, node=spelled, operands=(operands[0], *(term[2] for term in terms)))


def outcome_of(state: OwnGame, roll: Roll) -> Outcome | None:
    """As the rules have it now."""
    rule = roll.judgement and named(state.rules.rolls, roll.judgement.rule)
    return named(rule.outcomes, roll.judgement.outcome) if rule and roll.judgement else None


def roll_remark(stage: Stage[OwnGame], roll: Roll) -> str:
    if (outcome := outcome_of(stage.state, roll)) is None:
        return ""
    unfelt = roll.number < 0 and not stage.game.character(roll.character or 0).off_stage
    changes = ", ".join(map(change_text, outcome.changes)) * unfelt
    return lines(
        italic(clip(outcome.description, _REMARK_LENGTH)),
        changes and f"Тайный бросок лист не меняет. Последствия внесёт мастер: {changes}",
    )
