"""The card of a round: who has picked but not what, and the buttons that pick."""

from collections.abc import Iterable, Iterator
from zlib import crc32

from domain.prison.picks import MovePicked
from domain.prison.state import SEVERE, Fight, Move, Pick, Prison
from tgbot.game.cards import LABEL_WIDTH, Button, Card, Keyboard, keyboard, shortened
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.stage import Stage
from tgbot.game.telling import numbered
from tgbot.markup import bold
from tgbot.prison.fight_text import let_go_button
from tgbot.prison.sheet import condition
from tgbot.prison.vocabulary import MOVES

REPEAT = "again"
_MOST_ON_FLOOR = 4
_MOST_NPC_BUTTONS = 8


def round_key(fight: int, round: int) -> str:
    return f"fight.{fight}.{round}"


def floor_names(stage: Stage[Prison], fight: Fight) -> list[str]:
    floor = stage.state.floors.get(fight.scene, ())
    return list(dict.fromkeys(weapon.name for weapon in reversed(floor)))[:_MOST_ON_FLOOR]


def run_by_gm(stage: Stage[Prison], fighters: Iterable[int]) -> list[int]:
    return [who for who in fighters if stage.game.character(who).owner is None]


def round_card(stage: Stage[Prison], fight: Fight) -> Card:
    state = stage.state
    floor = floor_names(stage, fight)
    text = lines(
        f"⚔️ {bold(f'Раунд {fight.round}')}: выберите ход",
        *(_fighter_line(stage, fight, who) for who in fight.fighters),
        f"На полу: {listed(floor)}" if floor else "",
    )
    npcs = run_by_gm(stage, state.free_to_act(fight))
    holds = [pair for pair in state.holds.items() if pair[0] in fight.fighters]
    buttons = (
        # With several NPCs a GM's tap moves on to the next, so a double tap must not.
        *move_buttons(stage, fight, None, debounced=len(npcs) > 1),
        *keyboard(let_go_button(stage, *pair) for pair in holds),
        *_table_buttons(stage, fight, npcs),
    )
    return Card(_headed(text, fight), buttons, round_key(fight.id, fight.round), scene=fight.scene)


def closed_round_card(stage: Stage[Prison], fight: Fight) -> Card:
    """What is left of a round's card when the fight is stopped or taken back."""
    text = lines(f"⚔️ Раунд {fight.round} закрыт", listed(map(stage.name, fight.fighters)))
    return Card(
        _headed(text, fight), (), round_key(fight.id, fight.round), scene=fight.scene, refresh=True
    )


def _headed(text: str, fight: Fight) -> str:
    """The first round's card is also the card of the action that started the fight."""
    return numbered(text, fight.id if fight.round == 1 else 0)


def _table_buttons(stage: Stage[Prison], fight: Fight, npcs: list[int]) -> Keyboard:
    at = f"{fight.id} {fight.round}"
    for_npcs = (
        Button(f"За: {shortened(stage.name(who), 12)}", f"moves {at} #{who}")
        for who in npcs[:_MOST_NPC_BUTTONS]
    )
    repeat = Button("Повторить", f"pick {at} {REPEAT}", debounced=len(npcs) > 1)
    buttons = (
        *([repeat] if fight.last_picks else []),
        Button("Вступить", f"joinfight {fight.id}"),
        Button("Пропустить", f"skippicks {at}"),
        *([] if _is_plain_duel(stage, fight) else [Button("Ход за…", f"moves {at}")]),
        Button("До первой раны", f"untilwound {at}"),
        Button("Остановить бой", f"stopfight {fight.id}", "danger"),
    )
    return (*keyboard(for_npcs if len(npcs) > 1 else (), 2), *keyboard(buttons))


def _is_plain_duel(stage: Stage[Prison], fight: Fight) -> bool:
    """A player who can still flee unaided, and an NPC, for whom the GM's taps count."""
    played = [who for who in fight.fighters if stage.game.character(who).owner is not None]
    return (
        (len(fight.fighters), len(played)) == (2, 1)
        and stage.game.character(played[0]).owner not in stage.ledger.gms
        and stage.state.sheet(played[0]).health > SEVERE
    )


def _fighter_line(stage: Stage[Prison], fight: Fight, who: int) -> str:
    if stage.state.in_hold(who):
        head = f"🤼 {stage.name(who)}"
    else:
        head = f"✅ {stage.name(who)}" if who in fight.picks else f"⏳ {stage.mention(who)}"
    if run_by_gm(stage, stage.state.yet_to_pick(fight))[:1] == [who]:
        head += f" ({stage.mention_member(stage.ledger.gms[0], 'ход мастера')})"
    banned = "захват нельзя" if who in fight.may_not_grapple else ""
    return dotted(head, *condition(stage, who), banned)


def move_buttons(
    stage: Stage[Prison], fight: Fight, who: int | None, *, debounced: bool = False
) -> Keyboard:
    """For this fighter, or with None for whoever taps."""

    def button(label: str, move: str, argument: str = "") -> Button:
        picker = f"#{who}" if who else ""
        parts = ("pick", str(fight.id), str(fight.round), picker, move, argument)
        return Button(label, " ".join(filter(None, parts)), debounced=debounced)

    def aimed(move: Move, target: int, in_row: int) -> Button:
        title = MOVES.title(move)
        name = shortened(stage.name(target), LABEL_WIDTH[in_row] - len(title) - 2)
        return button(f"{title}: {name}", move, f"#{target}")

    def rows() -> Iterator[tuple[Button, ...]]:
        unaimed = [Move.FLEE, Move.DISARM, Move.WAIT]
        if len(fight.fighters) == 2:
            unaimed = [Move.ATTACK, Move.GRAPPLE, *unaimed]
        else:
            for target in fight.rivals(who or 0):
                yield aimed(Move.ATTACK, target, 2), aimed(Move.GRAPPLE, target, 2)
                if stage.state.in_hand(target):
                    unaimed = [Move.FLEE, Move.WAIT]
                    yield (aimed(Move.DISARM, target, 1),)
        others = [button(MOVES.title(move), move) for move in unaimed]
        for name in floor_names(stage, fight):
            label = f"{MOVES.title(Move.PICK_UP)}: {shortened(name, 21)}"
            others.append(button(label, Move.PICK_UP, weapon_tag(name)))
        yield from keyboard(others)

    return tuple(rows())


def weapon_tag(name: str) -> str:
    """A name may be too long for a button's line."""
    return str(crc32(name.encode()))


def pick_text(stage: Stage[Prison], pick: Pick) -> str:
    aim = stage.name(pick.target) if pick.target else pick.weapon
    return MOVES.title(pick.move) + (f" → {aim}" if aim else "")


def picked_popup(stage: Stage[Prison], picked: MovePicked) -> str:
    move = pick_text(stage, picked.pick) if picked.pick else "ход выбран"
    return f"{stage.name(picked.character)}: {move}. Пока выбрали не все, можно передумать."
