"""The cards of those actions that the plain card of sentences does not serve."""

from collections.abc import Iterator
from dataclasses import replace

from domain.game.characters import CharacterCreated
from domain.game.events import Action
from domain.game.fold import HistoryCorrected
from domain.game.requests import RequestAnswered
from domain.prison.castes import CasteChanged
from domain.prison.challenges import ChallengeAccepted, ChallengeMade
from domain.prison.fights import FightEnded, FightJoined, FightStarted
from domain.prison.influence import AUTHORITY
from domain.prison.picks import MovePicked, UntilWoundOrdered
from domain.prison.rolling import Purpose, passed
from domain.prison.rounds import RoundPlayed
from domain.prison.sheets import StatsChanged
from domain.prison.state import Prison
from tgbot.game.cards import Card
from tgbot.game.challenge_cards import accepted_cards, dropped_cards
from tgbot.game.reports import ordinary_cards
from tgbot.game.russian import action_number, lines, number
from tgbot.game.stage import Report, Stage
from tgbot.game.telling import action_card, numbered, tell
from tgbot.prison.characters import SHEET_ENTRIES, editor_buttons, unusual_stats_warning
from tgbot.prison.cold import frost_button
from tgbot.prison.fight_cards import (
    call_for_moves,
    closed_round_card,
    newcomers_buttons,
    picked_popup,
    round_card,
    round_key,
)
from tgbot.prison.fight_text import without_dice
from tgbot.prison.sheet import stat_lines
from tgbot.prison.versus import challenge_card
from tgbot.prison.vocabulary import COLD_TRACK


def cards(report: Report[Prison]) -> list[Card]:
    own = _own_cards(report) or ordinary_cards(report)
    settled = {card.key for card in own}
    return [*(card for card in _cut_short(report) if card.key not in settled), *own]


def _cut_short(report: Report[Prison]) -> Iterator[Card]:
    """Open cards whose fight or challenge is gone must stop asking for a move."""
    before, after = report.before, report.after.state
    for fight in before.state.fights.values():
        if fight.id not in after.fights or after.fights[fight.id].round != fight.round:
            yield closed_round_card(before, fight)
    yield from dropped_cards(report)


def _own_cards(report: Report[Prison]) -> list[Card] | None:
    action, stage = report.action, report.after
    if action.first(HistoryCorrected):
        return None
    if played := action.first(RoundPlayed):
        return list(_round_result(action, stage, played))
    if ordered := action.first(UntilWoundOrdered):
        return [call_for_moves(stage, stage.state.fights[ordered.fight])]
    if joined := action.first(FightJoined):
        return [replace(action_card(action, stage), buttons=newcomers_buttons(stage, joined))]
    if picked := action.first(MovePicked):
        if stage.viewer.member:
            return [Card(picked_popup(stage, picked))]
        return [replace(round_card(stage, stage.state.fights[picked.fight]), refresh=True)]
    if started := action.first(FightStarted):
        return [round_card(stage, stage.state.fights[started.fight])]
    if made := action.first(ChallengeMade):
        return [challenge_card(stage, made.challenge)]
    if accepted := action.first(ChallengeAccepted):
        return accepted_cards(action_card(action, stage), report, accepted.challenge)
    return _sheet_cards(action, stage)


def _sheet_cards(action: Action, stage: Stage[Prison]) -> list[Card] | None:
    answer = action.first(RequestAnswered)
    if answer and answer.roll and answer.roll.purpose == Purpose.COLD and not passed(answer.roll):
        buttons = ((frost_button(stage.glossary.label(COLD_TRACK, "Морозко"), answer.character),),)
        return [replace(action_card(action, stage), buttons=buttons)]
    if action.first(CharacterCreated):
        return [_with_editor(_creation_card(action, stage), action, stage)]
    if action.first(StatsChanged) or action.first(CasteChanged):
        return [_with_editor(action_card(action, stage), action, stage)]
    return None


def _round_result(action: Action, stage: Stage[Prison], played: RoundPlayed) -> Iterator[Card]:
    """A new message, since the round's own card may have scrolled far up by now."""
    result = action_card(action, stage)
    yield replace(result, text=lines(result.text, _mentions(action, stage, played)))
    if fight := stage.state.fights.get(played.fight):
        yield replace(round_card(stage, fight), anew=True)
    closed = f"⚔️ Раунд {played.round} сыгран, итог ниже: {action_number(action.number)}"
    yield Card(closed, key=round_key(played.fight, played.round), refresh=True)


def _mentions(action: Action, stage: Stage[Prison], played: RoundPlayed) -> str:
    """A fight's last round has no next card to call its players."""
    if not action.first(FightEnded):
        return ""
    return "🔔 " + ", ".join(map(stage.mention, played.fighters))


def _creation_card(action: Action, stage: Stage[Prison]) -> Card:
    made = list(action.all(CharacterCreated))
    who = made[0].character
    sheet, authority = stage.state.sheet(who), stage.glossary.label(AUTHORITY, "Авторитет")
    text = lines(
        *(tell(event, stage) for event in action.events if not isinstance(event, SHEET_ENTRIES)),
        *stat_lines(stage, who),
        f"{authority}: {number(sheet.authority)}" if sheet.authority else "",
        unusual_stats_warning(sheet.stats),
    )
    return replace(action_card(action, stage), text=numbered(text, action.number))


def _with_editor(card: Card, action: Action, stage: Stage[Prison]) -> Card:
    """A sheet that is still being written is two taps from its next number."""
    who, *others = action.characters
    if others or stage.game.character(who).has_rolled or stage.veiled(who):
        return card
    return replace(card, buttons=(*card.buttons, *editor_buttons(stage, who)))


def popup(report: Report[Prison]) -> str | None:
    action, stage = report.action, report.after
    if rounds := list(action.all(RoundPlayed)):
        return without_dice(stage, action.events[action.events.index(rounds[-1]) :])
    if action.first(UntilWoundOrdered):
        return "Начну, как только выберут те, кому нечего повторять."
    picked = action.first(MovePicked)
    return picked_popup(stage, picked) if picked else None
