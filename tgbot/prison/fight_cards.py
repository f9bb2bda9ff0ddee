"""The card of a round: who has picked but not what, and the buttons that pick."""

from collections.abc import Iterable, Iterator
from zlib import crc32

from domain.prison.picks import MovePicked
from domain.prison.state import Fight, Move, Pick, Prison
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
        _gm_line(stage, fight),
    )
    npcs = run_by_gm(stage, state.free_to_act(fight))
    at = f"{fight.id} {fight.round}"
    for_gms = [
        *(
            Button(f"За: {shortened(stage.name(who), 12)}", f"moves {at} #{who}")
            for who in npcs[:_MOST_NPC_BUTTONS]
        ),
        Button("Пропустить", f"skippicks {at}"),
        Button("До первой раны", f"untilwound {at}"),
        Button("Ход за другого", f"moves {at}"),
        Button("Остановить бой", f"stopfight {fight.id}", "danger"),
    ]
    holds = [pair for pair in state.holds.items() if pair[0] in fight.fighters]
    buttons = (
        # With several NPCs a GM's tap moves on to the next, so a double tap must not.
        *move_buttons(stage, fight, None, debounced=len(npcs) > 1),
        *keyboard(let_go_button(stage, *pair) for pair in holds),
        *keyboard((Button("Вступить в бой", f"joinfight {fight.id}"), *for_gms), 2),
    )
    # The first round's card is also the card of the action that started the fight.
    text = numbered(text, fight.id if fight.round == 1 else 0)
    return Card(text, buttons, round_key(fight.id, fight.round), fight.scene)


def _fighter_line(stage: Stage[Prison], fight: Fight, who: int) -> str:
    if stage.state.in_hold(who):
        head = f"🤼 {stage.name(who)}"
    else:
        head = f"✅ {stage.name(who)}" if who in fight.picks else f"⏳ {stage.mention(who)}"
    banned = "захват нельзя" if who in fight.may_not_grapple else ""
    return dotted(head, *condition(stage, who), banned)


def _gm_line(stage: Stage[Prison], fight: Fight) -> str:
    awaited = stage.state.yet_to_pick(fight)
    gm = stage.mention_member(stage.ledger.gms[0], "Мастер")
    if not awaited:
        return f"Ходы выбраны. {gm}, нажмите «Пропустить», чтобы разыграть раунд."
    if npcs := run_by_gm(stage, awaited):
        return f"{gm} сейчас выбирает ход за: {stage.name(npcs[0])}"
    return ""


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
        unaimed = [Move.DISARM, Move.FLEE, Move.WAIT]
        if len(fight.fighters) == 2:
            yield tuple(button(MOVES.title(move), move) for move in (Move.ATTACK, Move.GRAPPLE))
        else:
            for target in fight.rivals(who or 0):
                yield aimed(Move.ATTACK, target, 2), aimed(Move.GRAPPLE, target, 2)
                if stage.state.in_hand(target):
                    unaimed = [Move.FLEE, Move.WAIT]
                    yield (aimed(Move.DISARM, target, 1),)
        others = [button(MOVES.title(move), move) for move in unaimed]
        if fight.last_picks:
            others.append(button("Повторить ход", REPEAT))
        for name in floor_names(stage, fight):
            label = f"{MOVES.title(Move.PICK_UP)}: {shortened(name, 21)}"
            others.append(button(label, Move.PICK_UP, weapon_tag(name)))
        yield from keyboard(others, 2)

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
