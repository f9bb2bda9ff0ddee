"""The card of a round: who has picked but not what, and the buttons that pick."""

from collections.abc import Iterator

from domain.game.waits import Wait
from domain.prison.fights import FightJoined, as_it_stands
from domain.prison.picks import MovePicked
from domain.prison.state import Fight, Pick, Prison
from domain.prison.system import PICK
from tgbot.game.cards import Button, Card, Keyboard, keyboard, shortened
from tgbot.game.due_text import due_buttons, due_line
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.scene_text import only_the_cast
from tgbot.game.stage import Stage
from tgbot.game.telling import numbered
from tgbot.markup import bold, italic
from tgbot.prison.fight_buttons import PickButtons, card_buttons, run_by_gm
from tgbot.prison.fight_text import AGAINST, sides_button
from tgbot.prison.sheet import condition
from tgbot.prison.vocabulary import MOVES

_MOST_NAMED = 4


def round_key(fight: int, round: int) -> str:
    return f"fight.{fight}.{round}"


def round_card(stage: Stage[Prison], fight: Fight) -> Card:
    floor = as_it_stands(stage.world, fight).floor
    wait = Wait(PICK, fight.id, fight.round)
    text = lines(
        f"⚔️ {bold(f'Раунд {fight.round}')}: выберите ход",
        italic(fight.reason) if fight.reason and fight.round == 1 else "",
        *_roster(stage, fight),
        _last_round(stage, fight),
        f"На полу: {listed(floor[:_MOST_NAMED])}" if floor else "",
        "Ходы будут повторяться до первой раны." * fight.until_wound,
        only_the_cast(fight.cast_of) if fight.cast_of and fight.round == 1 else "",
        due_line(stage, wait),
    )
    key = round_key(fight.id, fight.round)
    buttons = (*card_buttons(stage, fight), *keyboard(due_buttons(stage, wait)))
    return Card(_headed(text, fight), buttons, key, scene=fight.scene, pace="live")


def _last_round(stage: Stage[Prison], fight: Fight) -> str:
    """In a brawl this card alone fills a phone's screen, and the result above is out of sight."""
    opening = fight.opening
    if not opening or opening.wounded is None or sum(map(len, opening.sides)) <= 3:
        return ""
    names = listed(map(stage.name, opening.wounded))
    outcome = f": раны — {names}" if names else " обошёлся без ран"
    return italic(f"Раунд {fight.round - 1}{outcome}")


def _roster(stage: Stage[Prison], fight: Fight) -> Iterator[str]:
    has_allies = len(fight.sides) < len(fight.fighters)
    for place, side in enumerate(fight.sides):
        if place and has_allies:
            yield AGAINST
        yield from (_fighter_line(stage, fight, who) for who in side)


def call_for_moves(stage: Stage[Prison], fight: Fight) -> Card:
    """To those whom «До первой раны» has found with no move to repeat."""
    awaited = stage.state.yet_to_pick(fight)
    text = lines(
        f"⚔️ {bold('До первой раны')}: я повторяю только выбранные ходы.",
        f"Выберите ход: {listed(map(stage.mention, awaited))}",
    )
    buttons = (
        Button(f"Ход: {shortened(stage.name(who), 11)}", f"moves {fight.id} {fight.round} #{who}")
        for who in awaited
    )
    return Card(text, keyboard(buttons, 2), scene=fight.scene)


def newcomers_buttons(stage: Stage[Prison], joined: FightJoined) -> Keyboard:
    """The round's own card keeps its buttons until the next round."""
    fight = stage.state.fights[joined.fight]
    rows = PickButtons(stage, fight).rows_for(joined.fighters[:_MOST_NAMED])
    return (*rows, (sides_button(fight.id),))


def closed_round_card(stage: Stage[Prison], fight: Fight) -> Card:
    """What is left of a round's card when the fight is stopped or taken back."""
    text = lines(f"⚔️ Раунд {fight.round} закрыт", listed(map(stage.name, fight.fighters)))
    return Card(
        _headed(text, fight), (), round_key(fight.id, fight.round), scene=fight.scene, refresh=True
    )


def _headed(text: str, fight: Fight) -> str:
    """The first round's card is also the card of the action that started the fight."""
    return numbered(text, fight.id if fight.round == 1 else 0)


def _fighter_line(stage: Stage[Prison], fight: Fight, who: int) -> str:
    if stage.state.in_hold(who):
        head = f"🤼 {stage.name(who)}"
    else:
        head = f"✅ {stage.name(who)}" if who in fight.picks else f"⏳ {stage.mention(who)}"
    if run_by_gm(stage, stage.state.yet_to_pick(fight))[:1] == [who]:
        head += f" ({stage.mention_member(stage.ledger.gms[0], 'ход мастера')})"
    banned = "захват нельзя" if who in fight.may_not_grapple else ""
    return dotted(head, *condition(stage, who), banned)


def pick_text(stage: Stage[Prison], pick: Pick) -> str:
    aim = stage.name(pick.target) if pick.target else pick.weapon
    return MOVES.title(pick.move) + (f" → {aim}" if aim else "")


def picked_popup(stage: Stage[Prison], picked: MovePicked) -> str:
    move = pick_text(stage, picked.pick) if picked.pick else "ход выбран"
    allies = stage.state.fights[picked.fight].allies(picked.character)
    if picked.pick and picked.pick.target in allies:
        move += " (это союзник!)"
    return f"{stage.name(picked.character)}: {move}. Пока выбрали не все, можно передумать."
