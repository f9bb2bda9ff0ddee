"""The one spelling in which the log holds an expression. It may grow, but never change."""

from domain.dice.tree import (
    Bracketed,
    Ceiling,
    Chain,
    Condition,
    CountSuccesses,
    Drop,
    Explode,
    Expression,
    Extreme,
    Floor,
    Keep,
    Labelled,
    Name,
    Negated,
    Node,
    Number,
    Part,
    Pool,
    Reroll,
    Step,
    Twice,
)


def written(expression: Expression) -> str:
    """`6x4d6kh3, 1d20+{might} >= 15`. `grammar.read` gives the same tree back."""
    return ", ".join(map(_part, expression.parts))


def _part(part: Part) -> str:
    times = f"{part.times}x" if part.times != 1 else ""
    target = f" {part.target.comparison} {_node(part.target.formula)}" if part.target else ""
    return times + _node(part.formula) + target


def _node(node: Node) -> str:
    match node:
        case Number(value):
            return str(value)
        case Name(name):
            return f"{{{name}}}"
        case Pool(count, sides, steps, fate):
            return f"{_node(count)}d{'F' if fate else sides}{''.join(map(written_step, steps))}"
        case Bracketed(inner):
            return f"({_node(inner)})"
        case Negated(inner):
            return f"-{_node(inner)}"
        case Labelled(inner, label):
            return f"{_node(inner)}[{label}]"
        case Twice(inner, highest):
            return f"{'hi' if highest else 'lo'}({_node(inner)})"
        case Extreme(operands, highest):
            return f"{'most' if highest else 'least'}({';'.join(map(_node, operands))})"
        case Chain(first, rest):
            return _node(first) + "".join(sign + _node(term) for sign, term in rest)


def written_step(step: Step) -> str:
    match step:
        case Keep(highest, count):
            return f"k{'h' if highest else 'l'}{count}"
        case Drop(highest, count):
            return f"d{'h' if highest else 'l'}{count}"
        case Explode(when):
            return f"!{_condition(when)}" if when else "!"
        case Reroll(when, once):
            return ("ro" if once else "rr") + _condition(when)
        case Floor(value):
            return f"min{value}"
        case Ceiling(value):
            return f"max{value}"
        case CountSuccesses(when):
            return f"cs{_condition(when)}"


def _condition(when: Condition) -> str:
    bare = when.comparison == "=" and when.number >= 0  # `4dF!-1` would subtract one.
    return f"{'' if bare else when.comparison}{when.number}"
