"""The cards of those actions that the plain card of sentences does not serve."""

from collections.abc import Iterable
from dataclasses import replace

from domain.challenges import ChallengeAccepted, ChallengeMade
from domain.game.characters import CharacterCreated
from domain.game.events import Action, Event, NumbersVeiled
from domain.game.fold import HistoryCorrected
from domain.game.rolls import RollEvent
from domain.own.editions import RulesReplaced
from domain.own.state import OwnGame
from domain.own.tracks import CountdownWithheld, NumbersWritten, StateEntered, TrackMoved
from tgbot.game.cards import Card, keyboard
from tgbot.game.challenge_cards import accepted_cards, dropped_cards
from tgbot.game.reports import ordinary_cards
from tgbot.game.russian import lines
from tgbot.game.stage import Report, Stage
from tgbot.game.telling import action_card, numbered, tell
from tgbot.own.rerolls import reroll_buttons
from tgbot.own.sheet import sheet_buttons, sheet_lines
from tgbot.own.versus import challenge_card

_MOST_AFTER_RULES = 20


def cards(report: Report[OwnGame]) -> list[Card]:
    own = _own_cards(report)
    settled = {card.key for card in own}
    return [*(card for card in dropped_cards(report) if card.key not in settled), *own]


def _own_cards(report: Report[OwnGame]) -> list[Card]:
    action, stage = report.action, report.after
    if rerolls := keyboard(reroll_buttons(action, stage)):
        # Even an answer to a request gets a card of its own, for the button to be on.
        card, *others = ordinary_cards(report) or [action_card(action, stage)]
        return [replace(card, buttons=rerolls + card.buttons), *others]
    if action.first(HistoryCorrected):
        return ordinary_cards(report)
    if made := action.first(ChallengeMade):
        return [challenge_card(stage, made.challenge)]
    if accepted := action.first(ChallengeAccepted):
        return accepted_cards(action_card(action, stage), report, accepted.challenge)
    if action.first(CharacterCreated):
        return [_with_editor(_creation_card(action, stage), action, stage)]
    if action.first(NumbersWritten):
        return [_with_editor(action_card(action, stage), action, stage)]
    return ordinary_cards(report)


def _creation_card(action: Action, stage: Stage[OwnGame]) -> Card:
    """The names, then the sheet that they all have, then the rest."""
    made = list(action.all(CharacterCreated))
    on_the_sheet = (CharacterCreated, NumbersWritten, TrackMoved, StateEntered)
    text = lines(
        *(tell(event, stage) for event in made),
        *sheet_lines(stage, made[0].character),
        *(tell(event, stage) for event in action.events if not isinstance(event, on_the_sheet)),
    )
    return replace(action_card(action, stage), text=numbered(text, action.number))


def _with_editor(card: Card, action: Action, stage: Stage[OwnGame]) -> Card:
    """A sheet that is still being written is a tap from its next number, and from a roll."""
    who, *others = action.characters
    if others or stage.game.character(who).has_rolled or stage.veiled(who):
        return card
    return replace(card, buttons=sheet_buttons(stage, who) + card.buttons)


def retell(stage: Stage[OwnGame], events: Iterable[Event]) -> Iterable[str]:
    """That a new track is full is no news, and new rules may touch hundreds of sheets."""
    told = [each for each in events if not (isinstance(each, TrackMoved) and each.before is None)]
    if not any(isinstance(each, RulesReplaced) for each in told):
        return (tell(each, stage) for each in told)
    texts = [text for e in told if not isinstance(e, NumbersVeiled) and (text := tell(e, stage))]
    more = ["…и другие перемены на листах: /party"] * (len(texts) > _MOST_AFTER_RULES)
    return texts[:_MOST_AFTER_RULES] + more


def whisper(report: Report[OwnGame]) -> str:
    """The group is told neither a hidden character's state nor his pool, so its GMs have to be."""
    action, stage = report.action, report.after
    entered = () if action.first(CharacterCreated) else action.all(StateEntered)
    news = (*entered, *action.all(CountdownWithheld))
    return lines(
        *(tell(each, stage) for each in action.all(RollEvent) if each.roll.blind),
        *(tell(each, stage) for each in news if stage.game.character(each.character).hidden),
    )
