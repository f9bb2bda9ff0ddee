"""/fight and /attack, and the verbs behind a round's buttons."""

import re
from dataclasses import replace

from domain.game.refusals import GmOnly
from domain.prison.attacks import Attack
from domain.prison.fights import (
    AlreadyFighting,
    FightIsOver,
    JoinFight,
    NobodyToFight,
    NotFighting,
    RemoveFighter,
    StartFight,
    StopFight,
)
from domain.prison.holds import HoldsNobody, InHold, LetGo
from domain.prison.picks import (
    AlreadyPicked,
    FightUntilWound,
    GrappleBanned,
    NobodyIsArmed,
    NothingToRepeat,
    PickMove,
    RoundIsOver,
    SkipPicks,
    TargetNeeded,
    TooHurtToFlee,
)
from domain.prison.state import Fight, Move, Pick, Prison
from domain.prison.weapons import NothingOnFloor
from tgbot.game.call import MOST_NAMES, Call
from tgbot.game.cards import Ask, Button, Result, keyboard, shortened
from tgbot.game.russian import listed
from tgbot.game.telling import explain_with
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.errors import Invalid
from tgbot.parsing.words import Words
from tgbot.prison.attempts import references, with_reason
from tgbot.prison.fight_cards import (
    REPEAT,
    floor_names,
    move_buttons,
    round_card,
    run_by_gm,
    weapon_tag,
)
from tgbot.prison.rolls import own_actor
from tgbot.prison.vocabulary import MOVES
from tgbot.prison.whom import everyone, take_everyone, target_or_asked, who_acts

_MOVE = re.compile("|".join((*Move, REPEAT)))


@verb(
    "fight",
    "бой",
    "драка",
    summary="Начать бой",
    help="Каждый раунд бойцы втайне выбирают ход кнопкой; когда выбрали все, я бросаю кубики. "
    "Если назвать того, кто уже дерётся, остальные вступят в его бой. Без имён команда "
    "показывает идущий бой, а «стоп» заканчивает его. Ход можно и написать: «удар Кабан».",
    examples=("/fight Лом Кабан Щегол",),
    everyday=True,
)
def fight(call: Call[Prison]) -> Result:
    words, state = call.words(), call.stage.state
    if words.take_keyword("стоп", "конец", "хватит", "stop"):
        return StopFight(_fight_here(call).id)
    if words.peek(call.cast(guesses=False)) is None and (move := words.take(MOVES)):
        return _typed_pick(call, words, move)
    named = everyone(call) if take_everyone(words) else []
    while more := words.take_names(call.cast()):
        named += more
    if words:
        raise Invalid(f"{words.unknown_name().reason} Здесь пишут только имена бойцов.")
    if not named and call.replied_character:
        named = [call.replied_character.id]
    if not named:
        running = _fights_here(call)
        return _shown_again(call, running[-1]) if running else _line_up(call, [])
    if not call.is_gm:
        named.insert(0, call.actor())
    fighters = tuple(dict.fromkeys(named))
    if running := list(filter(None, map(state.fight_of, fighters))):
        newcomers = tuple(who for who in fighters if who not in running[0].fighters)
        return JoinFight(running[0].id, newcomers) if newcomers else _shown_again(call, running[0])
    return StartFight(fighters) if len(fighters) > 1 else _line_up(call, list(fighters))


def _fights_here(call: Call[Prison]) -> list[Fight]:
    state = call.stage.state
    if own := call.own and state.fight_of(call.own.id):
        return [own]
    return [each for each in state.fights.values() if call.private or each.scene == call.scene]


def _fight_here(call: Call[Prison]) -> Fight:
    fights = _fights_here(call)
    if len(fights) != 1:
        raise Invalid("Боёв несколько: нажмите кнопку под нужным." if fights else "Здесь нет боя.")
    return fights[0]


def _shown_again(call: Call[Prison], fight: Fight) -> Result:
    card = round_card(call.stage, fight)
    return replace(card, key="", scene=None) if call.private else replace(card, anew=True)


def _line_up(call: Call[Prison], chosen: list[int]) -> Ask:
    stage = call.stage
    if not call.is_gm and not chosen:
        chosen = [call.actor()]
    named = references(chosen)
    free = [
        each
        for each in stage.world.living()
        if each.id not in chosen
        and not stage.state.sheet(each.id).helpless
        and not stage.state.fight_of(each.id)
    ]
    if len(chosen) + len(free) < 2:
        raise NobodyToFight
    add = (
        Button(shortened(each.name, 30), f"lineup {named} #{each.id}") for each in free[:MOST_NAMES]
    )
    start = ((Button("Начать бой", f"fight {named}", "primary"),),) if len(chosen) > 1 else ()
    text = f"В бою: {listed(map(stage.name, chosen))}. Кто ещё?" if chosen else "Кто дерётся?"
    return Ask(text, (*keyboard(add), *start))


@button_verb("lineup")
def line_up(call: Call[Prison]) -> Result:
    return _line_up(call, call.words().take_names(call.cast()))


def _typed_pick(call: Call[Prison], words: Words, move: Move) -> Result:
    fight = _fight_here(call)
    target = words.take_name(call.cast()) if move.is_aimed else None
    weapon = words.rest() if move is Move.PICK_UP else ""
    words.finish()
    return PickMove(fight.id, fight.round, _picker(call, fight, target), Pick(move, target, weapon))


def _open_fight(call: Call[Prison], words: Words) -> Fight:
    fight = call.stage.state.fights.get(words.take_reference() or 0)
    if fight is None:
        raise FightIsOver
    return fight


def _open_round(call: Call[Prison], words: Words) -> Fight:
    fight = _open_fight(call, words)
    if words.take_reference() != fight.round:
        raise RoundIsOver
    return fight


def _picker(call: Call[Prison], fight: Fight, target: int | None) -> int:
    """A GM with no fighter of their own picks for the first NPC that has not picked yet."""
    state = call.stage.state
    if not call.is_gm or (call.own and call.own.id in fight.fighters):
        return call.actor()
    theirs = run_by_gm(call.stage, state.free_to_act(fight))
    if awaited := [who for who in theirs if who not in fight.picks]:
        return next((who for who in awaited if who != target), awaited[0])
    if len(theirs) != 1:
        raise Invalid("Чтобы выбрать или сменить чей-то ход, нажмите «Ход за другого».")
    return theirs[0]


@button_verb("pick")
def pick(call: Call[Prison]) -> Result:
    """`pick FIGHT ROUND [#FIGHTER] MOVE [#TARGET | WEAPON]`."""
    head, _, tail = call.args.partition(_move_in(call.args))
    words, argument = Words(head), tail.strip()
    fight = _open_round(call, words)
    target = Words(argument).take_name(call.cast()) if argument.startswith("#") else None
    who = words.take_name(call.cast()) or _picker(call, fight, target)
    if (move := _move_in(call.args)) == REPEAT:
        return PickMove(fight.id, fight.round, who)
    weapon = ""
    if move == Move.PICK_UP:
        names = {weapon_tag(name): name for name in floor_names(call.stage, fight)}
        if not (weapon := names.get(argument, "")):
            raise NothingOnFloor
    return PickMove(fight.id, fight.round, who, Pick(Move(move), target, weapon))


def _move_in(args: str) -> str:
    if found := _MOVE.search(args):
        return found[0]
    raise RoundIsOver


@button_verb("moves")
def moves(call: Call[Prison]) -> Result:
    """One fighter's moves as a menu."""
    words, stage = call.words(), call.stage
    fight = _open_round(call, words)
    if (named := words.take_name(call.cast())) is None:
        if not call.is_gm:
            raise GmOnly
        fighters = map(stage.game.character, fight.fighters)
        raise call.which_character("За кого выбрать ход?", fighters, call.args + " {}")
    who = own_actor(call, named)
    buttons = move_buttons(stage, fight, who)
    if call.is_gm:
        buttons += ((Button("Вывести из боя", f"leavefight {fight.id} #{who}"),),)
    return Ask(f"{stage.name(who)}, раунд {fight.round}: какой ход? Его никто не увидит.", buttons)


@button_verb("skippicks", gm=True)
def skip_picks(call: Call[Prison]) -> Result:
    fight = _open_round(call, call.words())
    return SkipPicks(fight.id, fight.round)


@button_verb("untilwound", gm=True)
def until_wound(call: Call[Prison]) -> Result:
    fight = _open_round(call, call.words())
    return FightUntilWound(fight.id, fight.round)


@button_verb("stopfight", gm=True)
def stop_fight(call: Call[Prison]) -> Result:
    return StopFight(_open_fight(call, call.words()).id)


@button_verb("joinfight")
def join_fight(call: Call[Prison]) -> Result:
    words, stage = call.words(), call.stage
    fight = _open_fight(call, words)
    if (who := words.take_name(call.cast())) is None and call.is_gm:
        free = [each for each in stage.world.living() if not stage.state.fight_of(each.id)]
        raise call.which_character("Кто вступает в бой?", free, f"{fight.id} {{}}")
    return JoinFight(fight.id, (call.actor(who),))


@button_verb("leavefight", gm=True)
def leave_fight(call: Call[Prison]) -> Result:
    words = call.words()
    return RemoveFighter(_open_fight(call, words).id, words.need_name(call.cast()))


@button_verb("letgo")
def let_go(call: Call[Prison]) -> Result:
    return LetGo(call.words().need_name(call.cast()))


@verb(
    "attack",
    "атака",
    summary="Удар без ответа",
    help="Для засады или удара по беспомощному: первым называют нападающего, вторым — цель.",
    examples=("/attack Кабан Лом",),
    gm=True,
)
def attack(call: Call[Prison]) -> Result:
    words, cast = call.words(), call.cast()
    first = words.take_name(cast)
    second = words.take_name(cast) if first else None
    if first and second:
        return Attack(first, second, words.rest())
    target = first or target_or_asked(call, words, "Кого атакуют?")
    return Attack(who_acts(call, target, with_reason(f"{{}} #{target}", words.rest())), target)


explain_with(
    {
        FightIsOver: "Этот бой уже окончен.",
        RoundIsOver: "Этот раунд уже прошёл. Ход выбирают под последней карточкой боя: /fight",
        NobodyToFight: "Для боя нужны хотя бы двое, кто стоит на ногах и ещё не дерётся.",
        AlreadyFighting: "{name} уже в бою.",
        NotFighting: "{name} в этом бою не участвует.",
        InHold: "{name} в захвате или держит другого и потому действовать не может.",
        HoldsNobody: "{name} никого не держит.",
        NobodyIsArmed: "Обезоруживать некого: у противников нет оружия.",
        TargetNeeded: "{name}: противников несколько, сначала нужно выбрать цель.",
        GrappleBanned: "{name}: после неудачного захвата новый можно только через раунд.",
        TooHurtToFlee: "{name} еле идёт: при таких ранах побег может выбрать только мастер.",
        NothingToRepeat: "В прошлом раунде хода не было: повторять нечего.",
        AlreadyPicked: "Этот ход уже выбран. Ждём остальных.",
    }
)

VERBS = (
    *(fight, attack, line_up, pick, moves, skip_picks, until_wound),
    *(stop_fight, join_fight, leave_fight, let_go),
)
