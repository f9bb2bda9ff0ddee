"""The buttons of a round: those on its card, which everyone shares, and one fighter's own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from zlib import crc32

from domain.prison.fights import as_it_stands
from domain.prison.state import Fight, Move, Opening, Prison
from tgbot.game.cards import LABEL_WIDTH, Button, Keyboard, keyboard, shortened
from tgbot.game.stage import Stage
from tgbot.prison.fight_text import let_go_button, sides_button
from tgbot.prison.vocabulary import MOVES

REPEAT = "again"
_MOST_ON_FLOOR = 4
# With the three rows below them, this many still leave a phone room for the card's text.
_MOST_TARGET_ROWS = 5
_SMALL_FIGHT = 3


def weapon_tag(name: str) -> str:
    """A name may be too long for a button's line."""
    return str(crc32(name.encode()))


def run_by_gm(stage: Stage[Prison], fighters: Iterable[int]) -> list[int]:
    return [who for who in fighters if stage.game.character(who).owner is None]


class PickButtons:
    """For one fighter, or with None for whoever taps."""

    def __init__(self, stage: Stage[Prison], fight: Fight, who: int | None = None) -> None:
        self.stage = stage
        self.head = f"pick {fight.id} {fight.round}" + (f" #{who}" if who else "")
        self.names = [stage.name(each) for each in fight.fighters]
        # With several NPCs a GM's tap moves on to the next, so a double tap must not.
        self.debounced = who is None and len(run_by_gm(stage, fight.fighters)) > 1

    def plain(self, *moves: Move) -> list[Button]:
        return [self._button(MOVES.title(move), move) for move in moves]

    def repeat(self) -> Button:
        return self._button("Повторить", REPEAT)

    def aimed(self, move: Move, target: int) -> Button:
        """Half a row wide, unless the target could then be taken for another."""
        title, name = MOVES.title(move), self.stage.name(target)
        half, whole = (LABEL_WIDTH[in_row] - len(title) - 2 for in_row in (2, 1))
        others = (shortened(other, half) for other in self.names if other != name)
        wide = move is Move.DISARM or shortened(name, half) in others
        label = f"{title}: {shortened(name, whole if wide else half)}"
        return self._button(label, f"{move} #{target}")

    def rows_for(self, targets: Iterable[int]) -> Iterator[tuple[Button, ...]]:
        for target in targets:
            yield from keyboard(self.aimed(move, target) for move in (Move.ATTACK, Move.GRAPPLE))

    def pick_ups(self, floor: Sequence[str]) -> Keyboard:
        title = MOVES.title(Move.PICK_UP)
        return keyboard(
            self._button(f"{title}: {shortened(name, 21)}", f"{Move.PICK_UP} {weapon_tag(name)}")
            for name in floor[:_MOST_ON_FLOOR]
        )

    def _button(self, label: str, tail: str) -> Button:
        return Button(label, f"{self.head} {tail}", debounced=self.debounced)


def card_buttons(stage: Stage[Prison], fight: Fight) -> Keyboard:
    opening = fight.opening or as_it_stands(stage.world, fight)
    began_with = tuple(who for side in opening.sides for who in side)
    fight = replace(fight, fighters=began_with, alliances=opening.sides)
    picks = PickButtons(stage, fight)
    occasional = (
        *picks.pick_ups(opening.floor),
        *keyboard(let_go_button(stage, *pair) for pair in opening.holds),
    )
    everyones = [*[picks.repeat()] * (fight.round > 1), Button("Вступить", f"joinfight {fight.id}")]
    skip, pick_for, sides, until_wound, stop = gm_buttons(fight)
    if len(began_with) == 2:
        moves = picks.plain(Move.ATTACK, Move.GRAPPLE, Move.FLEE, Move.DISARM, Move.WAIT)
        needed = [pick_for] * (not _is_plain_duel(stage, fight, opening))
        rest = keyboard((*everyones, skip, *needed, until_wound, stop))
        return (*keyboard(moves), *occasional, *rest)
    if len(began_with) == _SMALL_FIGHT:
        disarms = [picks.aimed(Move.DISARM, who) for who in opening.armed]
        moves = [*picks.plain(Move.FLEE, Move.WAIT), *(disarms or picks.plain(Move.DISARM))]
        rest = keyboard((*everyones, skip, pick_for, sides, until_wound, stop))
        return (*picks.rows_for(began_with), *keyboard(moves), *occasional, *rest)
    in_full = _targets_with_a_row(stage, fight)
    # Two sides get rows of their own, so that a slip of the finger does not hit an ally.
    blocks = opening.sides if len(opening.sides) == 2 else (began_with,)
    blows = (
        [picks.aimed(Move.ATTACK, who) for who in each if who not in in_full] for each in blocks
    )
    grapple = picks.plain(Move.GRAPPLE) if len(in_full) < len(began_with) else []
    return (
        *picks.rows_for(in_full),
        *(row for block in blows for row in keyboard(block, 2)),
        (*grapple, *picks.plain(Move.FLEE, Move.WAIT)),
        *occasional,
        (*picks.plain(Move.DISARM), until_wound),
        (*everyones, Button("Мастеру", f"runfight {fight.id} {fight.round}")),
    )


def gm_buttons(fight: Fight) -> tuple[Button, Button, Button, Button, Button]:
    at = f"{fight.id} {fight.round}"
    return (
        Button("Пропустить", f"skippicks {at}"),
        Button("Ход за…", f"moves {at}"),
        sides_button(fight.id),
        Button("До первой раны", f"untilwound {at}"),
        Button("Остановить бой", f"stopfight {fight.id}", "danger"),
    )


def _targets_with_a_row(stage: Stage[Prison], fight: Fight) -> list[int]:
    """The players' enemies, if there is room. Anyone else gets half a row, for a blow."""
    players = [who for who in fight.fighters if not stage.game.character(who).npc]
    enemies = {enemy for who in players or fight.fighters for enemy in fight.enemies(who)}
    rows = len(enemies) + (len(fight.fighters) - len(enemies) + 1) // 2
    return [who for who in fight.fighters if who in enemies and rows <= _MOST_TARGET_ROWS]


def _is_plain_duel(stage: Stage[Prison], fight: Fight, opening: Opening) -> bool:
    """A player who can still flee unaided, and an NPC, for whom the GM's taps count."""
    owners = [owner for who in fight.fighters if (owner := stage.game.character(who).owner)]
    return len(owners) == 1 and owners[0] not in stage.ledger.gms and not opening.limping


def own_buttons(stage: Stage[Prison], fight: Fight, who: int) -> Keyboard:
    """Every move that the fighter has as things stand now, enemies first."""
    picks = PickButtons(stage, fight, who)
    floor = picks.pick_ups(as_it_stands(stage.world, fight).floor)
    if len(fight.fighters) == 2:
        moves = picks.plain(Move.ATTACK, Move.GRAPPLE, Move.FLEE, Move.DISARM, Move.WAIT)
        return (*keyboard(moves), *floor)
    targets = (*fight.enemies(who), *fight.allies(who))
    disarms = ((picks.aimed(Move.DISARM, each),) for each in targets if stage.state.in_hand(each))
    return (*picks.rows_for(targets), *disarms, tuple(picks.plain(Move.FLEE, Move.WAIT)), *floor)
