"""A fighter's move, tapped or typed, and the GM's ways to hurry a round."""

import re

from domain.game.refusals import GmOnly
from domain.prison.fights import FightIsOver, as_it_stands
from domain.prison.holds import InHold
from domain.prison.picks import (
    AlreadyOrdered,
    AlreadyPicked,
    FightUntilWound,
    GrappleBanned,
    NobodyIsArmed,
    NothingToRepeat,
    PickMove,
    RoundIsOver,
    SkipPicks,
    TappedTwice,
    TargetNeeded,
    TooHurtToFlee,
)
from domain.prison.state import Fight, Move, Pick, Prison
from domain.prison.weapons import NothingOnFloor
from tgbot.game.call import Call
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Result, keyboard, shortened
from tgbot.game.telling import explain, explain_with
from tgbot.game.verbs import button_verb
from tgbot.game.whom import own_actor
from tgbot.parsing.errors import Invalid
from tgbot.parsing.words import Words
from tgbot.prison.fight_buttons import REPEAT, gm_buttons, own_buttons, run_by_gm, weapon_tag

_MOVE = re.compile("|".join((*Move, REPEAT)))


def fights_here(call: Call[Prison]) -> list[Fight]:
    state = call.stage.state
    if own := next(filter(None, (state.fight_of(each.id) for each in call.all_own)), None):
        return [own]
    return [each for each in state.fights.values() if call.private or each.scene == call.scene]


def fight_here(call: Call[Prison]) -> Fight:
    fights = fights_here(call)
    if len(fights) != 1:
        raise Invalid("Боёв несколько: нажмите кнопку под нужным." if fights else "Здесь нет боя.")
    return fights[0]


def typed_pick(call: Call[Prison], words: Words, move: Move) -> Result:
    fight = fight_here(call)
    target = words.take_name(call.cast()) if move.is_aimed else None
    weapon = words.rest() if move is Move.PICK_UP else ""
    words.finish()
    if (who := _picker(call, fight, target)) is None:
        return _for_whom(call, fight)
    return PickMove(fight.id, fight.round, who, Pick(move, target, weapon))


def open_fight(call: Call[Prison], words: Words) -> Fight:
    fight = call.stage.state.fights.get(words.take_reference() or 0)
    if fight is None:
        raise FightIsOver
    return fight


def _open_round(call: Call[Prison], words: Words) -> Fight:
    fight = open_fight(call, words)
    if words.take_reference() != fight.round:
        raise RoundIsOver
    return fight


def _picker(call: Call[Prison], fight: Fight, target: int | None) -> int | None:
    """A GM with no fighter picks for the next NPC that is against the target. None: unclear."""
    own = [each.id for each in call.all_own if each.id in fight.fighters]
    if len(call.all_own) > 1 and own:
        able = [who for who in own if who != target] or own
        meant = [who for who in able if who not in fight.picks] or able
        return meant[0] if len(meant) == 1 else None
    if not call.is_gm or own:
        return call.actor()
    theirs = run_by_gm(call.stage, call.stage.state.free_to_act(fight))
    if len(theirs) == 1 and theirs != [target]:
        return theirs[0]
    awaited = (who for who in theirs if who not in fight.picks)
    return next((who for who in awaited if not target or target in fight.enemies(who)), None)


def _for_whom(call: Call[Prison], fight: Fight) -> Ask:
    stage = call.stage
    buttons = (
        Button(shortened(stage.name(who), LABEL_WIDTH[1]), f"moves {fight.id} {fight.round} #{who}")
        for who in fight.fighters
        if call.is_gm or stage.game.character(who).owner == call.member
    )
    return Ask("За кого выбрать ход?", keyboard(buttons))


@button_verb("pick")
def pick(call: Call[Prison]) -> Result:
    """`pick FIGHT ROUND [#FIGHTER] MOVE [#TARGET | WEAPON]`."""
    head, move, tail = call.args.partition(_move_in(call.args))
    words, argument = Words(head), tail.strip()
    fight = _open_round(call, words)
    target = Words(argument).take_name(call.cast()) if argument.startswith("#") else None
    named = words.take_name(call.cast())
    if (who := named or _picker(call, fight, target)) is None:
        return _for_whom(call, fight)
    if move == REPEAT:
        return PickMove(fight.id, fight.round, who, tapped=not named)
    weapon = ""
    if move == Move.PICK_UP:
        names = {weapon_tag(name): name for name in as_it_stands(call.stage.world, fight).floor}
        if not (weapon := names.get(argument, "")):
            raise NothingOnFloor
    return PickMove(fight.id, fight.round, who, Pick(Move(move), target, weapon), tapped=not named)


def _move_in(args: str) -> str:
    if found := _MOVE.search(args):
        return found[0]
    raise RoundIsOver


@button_verb("moves")
def moves(call: Call[Prison]) -> Result:
    """One fighter's moves as a menu."""
    words = call.words()
    fight = _open_round(call, words)
    if (named := words.take_name(call.cast())) is None:
        if not call.is_gm:
            raise GmOnly
        return _for_whom(call, fight)
    return _moves_menu(call, fight, own_actor(call, named))


def _moves_menu(call: Call[Prison], fight: Fight, who: int) -> Ask:
    stage = call.stage
    buttons = own_buttons(stage, fight, who)
    if call.is_gm:
        buttons += ((Button("Вывести из боя", f"leavefight {fight.id} #{who}"),),)
    return Ask(f"{stage.name(who)}, раунд {fight.round}: какой ход? Его никто не увидит.", buttons)


@explain.register
def _(refusal: TargetNeeded, call: Call[Prison]) -> Ask:
    """It offers every move: a menu of targets alone would tell the group which was chosen."""
    fight = call.stage.state.fight_of(refusal.character)
    assert fight is not None
    return _moves_menu(call, fight, refusal.character)


@button_verb("runfight", gm=True)
def run_fight(call: Call[Prison]) -> Result:
    """The GM's buttons that a brawl's card has no room for."""
    fight = _open_round(call, call.words())
    npcs = run_by_gm(call.stage, call.stage.state.free_to_act(fight))
    for_npcs = (
        Button(f"За: {shortened(call.stage.name(who), 12)}", f"moves {call.args} #{who}")
        for who in npcs
    )
    buttons = (*keyboard(for_npcs, 2), *keyboard(gm_buttons(fight)))
    return Ask(f"Бой, раунд {fight.round}: что сделать?", buttons)


@button_verb("skippicks", gm=True)
def skip_picks(call: Call[Prison]) -> Result:
    fight = _open_round(call, call.words())
    return SkipPicks(fight.id, fight.round)


@button_verb("untilwound", gm=True)
def until_wound(call: Call[Prison]) -> Result:
    fight = _open_round(call, call.words())
    return FightUntilWound(fight.id, fight.round)


explain_with(
    {
        RoundIsOver: "Этот раунд уже прошёл. Ход выбирают под последней карточкой боя: /fight",
        InHold: "{name} в захвате или держит другого и потому действовать не может.",
        NobodyIsArmed: "Обезоруживать некого: у противников нет оружия.",
        TappedTwice: "Этот раунд уже прошёл, и второе нажатие я не считаю. Если это ход "
        "в новом раунде, нажмите ещё раз.",
        AlreadyOrdered: "Уже идём до первой раны: ждём тех, кто ещё не выбрал ход.",
        GrappleBanned: "{name}: после неудачного захвата новый можно только через раунд.",
        TooHurtToFlee: "{name} еле идёт: при таких ранах побег может выбрать только мастер.",
        NothingToRepeat: "В прошлом раунде хода не было: повторять нечего.",
        AlreadyPicked: "Этот ход уже выбран. Ждём остальных.",
    }
)
