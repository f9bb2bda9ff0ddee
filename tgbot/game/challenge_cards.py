"""The card on which another player answers a challenge. The system has the button verb `oppose`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from domain import challenges as rules
from domain.challenges import Challenge
from domain.game.roll import Roll
from domain.game.waits import Wait
from tgbot.game.call import AnyCall
from tgbot.game.cards import Button, Card, Result
from tgbot.game.due_text import due_line
from tgbot.game.roll_text import term_text
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.stage import AnyStage, Report
from tgbot.game.telling import explain_with, numbered, tell
from tgbot.game.verbs import button_verb


@button_verb("backoff")
def decline(call: AnyCall) -> Result:
    return rules.DropChallenge(call.words().take_reference() or 0)


def _challenge_text(stage: AnyStage, challenge: Challenge) -> str:
    def side(who: int, roll: Roll) -> str:
        terms = (term_text(stage, roll, term) for term in roll.terms)
        return " ".join([f"{stage.title(who)}:", stage.presenter.roll_title(stage, roll), *terms])

    return lines(
        dotted("⚖️ Вызов", challenge.sides[0].reason),
        *map(side, (challenge.challenger, challenge.opponent), challenge.sides),
    )


def open_challenge_card(stage: AnyStage, challenge: Challenge, odds: str) -> Card:
    text = lines(
        numbered(_challenge_text(stage, challenge), challenge.id),
        f"⏳ Отвечает {stage.mention(challenge.opponent)}",
        due_line(stage, Wait(rules.CHALLENGE, challenge.id)),
    )
    buttons = (
        Button(dotted("Бросить", odds), f"oppose {challenge.id}", "primary"),
        Button("Отказаться", f"backoff {challenge.id}"),
    )
    return Card(text, (buttons,), _key(challenge), scene=challenge.scene)


def closed_challenge_card(stage: AnyStage, challenge: Challenge, outcome: str) -> Card:
    head = numbered(_challenge_text(stage, challenge), challenge.id)
    return Card(lines(head, outcome), key=_key(challenge), scene=challenge.scene, refresh=True)


def accepted_cards(card: Card, report: Report[Any], challenge: Challenge) -> list[Card]:
    """The result calls the challenger, and the challenge's own card points to it."""
    called = f"🔔 {report.after.mention(challenge.challenger)}"
    outcome = f"Принят, итог: {action_number(report.action.number)}"
    closed = closed_challenge_card(report.after, challenge, outcome)
    return [replace(card, text=lines(card.text, called)), closed]


def dropped_cards(report: Report[Any]) -> Iterator[Card]:
    """A challenge that is gone must stop asking for an answer."""
    for challenge in report.before.state.challenges.values():
        if challenge.id not in report.after.state.challenges:
            yield closed_challenge_card(report.before, challenge, "Снят")


def _key(challenge: Challenge) -> str:
    return f"challenge.{challenge.id}"


@tell.register
def _(event: rules.ChallengeMade, stage: AnyStage) -> str:
    return _challenge_text(stage, event.challenge)


@tell.register
def _(event: rules.ChallengeDropped, stage: AnyStage) -> str:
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
