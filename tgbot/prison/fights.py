"""/fight and /attack: who fights, joins and leaves."""

from dataclasses import replace

from domain.game.dues import KeepWaiting
from domain.game.refusals import GmOnly
from domain.game.turn import Command
from domain.game.waits import Wait
from domain.prison.attacks import Attack
from domain.prison.fights import (
    AlreadyFighting,
    ChangeSides,
    DescribeFight,
    FightIsOver,
    JoinFight,
    NobodyToFight,
    NotFighting,
    RemoveFighter,
    StartFight,
    StopFight,
)
from domain.prison.holds import HoldsNobody, LetGo
from domain.prison.sides import regrouped
from domain.prison.state import Fight, Prison, Sides, arranged
from domain.prison.system import PICK
from tgbot.game.call import MOST_NAMES, Call
from tgbot.game.cards import Ask, Button, Result, keyboard, shortened
from tgbot.game.orders import together
from tgbot.game.russian import listed
from tgbot.game.telling import explain_with
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import references, target_or_asked, who_acts
from tgbot.parsing.errors import quote
from tgbot.parsing.leftovers import with_reason
from tgbot.parsing.targets import lone_name, put_names_first
from tgbot.parsing.words import Words
from tgbot.prison.fight_cards import round_card
from tgbot.prison.picks import fight_here, fights_here, open_fight, typed_pick
from tgbot.prison.sides import sides_menu, take_groups
from tgbot.prison.vocabulary import MOVES


@verb(
    "fight бой драка",
    summary="Начать бой",
    help="Каждый раунд бойцы втайне выбирают ход кнопкой; когда выбрали все, я бросаю кубики. "
    "Игроки стоят против НПС, а без тех или других — каждый за себя; иные стороны разделите "
    "словом «против». В идущем бою их меняет мастер, так же или кнопкой «Стороны». "
    "Если назвать того, кто уже дерётся, остальные вступят в его бой. Без имён команда "
    "показывает идущий бой, а «стоп» заканчивает его. Ход можно и написать: «удар Кабан». "
    "После имён можно дописать, из-за чего драка, а мастеру — и дедлайн раунда: «до пятницы».",
    examples=("/fight Лом Кабан Щегол", "/fight Лом Щегол против Кабан"),
    everyday=True,
    takes_due=True,
)
def fight(call: Call[Prison]) -> Result:
    words = call.words()
    if words.take_keyword("стоп", "конец", "хватит", "stop"):
        return _stop(call, words)
    if words.peek(call.cast(guesses=False)) is None and (move := words.take(MOVES)):
        return typed_pick(call, words, move)
    if words.take_keyword("стороны", "сторона", "sides") and not words:
        return sides_menu(call, _gms_fight(call))
    if words.take_keyword("каждый за себя", "каждый сам за себя", "все против всех"):
        named = [who for group in take_groups(call, words) for who in group]
        if not named and fights_here(call):
            named = list(_gms_fight(call).fighters)
        own = [] if call.is_gm else [call.actor()]
        alone = dict.fromkeys(own + (named or call.everyone(Words("все"))))
        return _between(call, [[who] for who in alone], words.rest())
    groups = take_groups(call, words)
    if not any(groups) and call.replied_character:
        groups = [[call.replied_character.id]]
    if any(groups):
        return _between(call, groups, words.rest())
    running = fights_here(call)
    return _changed(call, running[-1]) if running else _line_up(call, [])


def _stop(call: Call[Prison], words: Words) -> Result:
    """«стоп Лом» may be about him alone, or about the fight that he is in."""
    words.take_keyword("бой", "боя", "драка", "все")
    if not words:
        return StopFight(fight_here(call).id)
    if not call.is_gm:
        raise GmOnly
    stage = call.stage
    named = words.take_names(call.cast())
    fight = (stage.state.fight_of(named[0]) if named else None) or fight_here(call)
    if outsiders := [who for who in named if who not in fight.fighters]:
        raise NotFighting(outsiders[0])
    buttons = [
        Button(f"Вывести: {shortened(stage.name(who), 20)}", f"leavefight {fight.id} #{who}")
        for who in named[:MOST_NAMES]
    ]
    buttons.append(Button("Закончить весь бой", f"stopfight {fight.id}", "danger"))
    question = "Вывести из боя или закончить его для всех?"
    if not named:
        question = f"Не понимаю {quote(words.verbatim())}. Закончить бой для всех?"
    return Ask(question, keyboard(buttons, 1))


def _gms_fight(call: Call[Prison]) -> Fight:
    if not call.is_gm:
        raise GmOnly
    return fight_here(call)


def _between(call: Call[Prison], groups: list[list[int]], reason: str) -> Result:
    """Start a fight, or join and rearrange the one that some of them are in."""
    own = {each.id for each in call.all_own}
    if not call.is_gm and all(map(own.isdisjoint, groups)):
        groups[0].insert(0, call.actor())
    fighters = tuple(dict.fromkeys(who for group in groups for who in group))
    sides: Sides = tuple(tuple(group) for group in groups if group)
    sides = sides if len(sides) > 1 else ()
    fight = next(filter(None, map(call.stage.state.fight_of, fighters)), None)
    if fight is None and len(fighters) < 2:
        return _line_up(call, list(fighters), reason)
    if fight is None:
        return StartFight(fighters, sides, call.cast_of, reason)
    changes: list[Command] = []
    if newcomers := tuple(who for who in fighters if who not in fight.fighters):
        changes.append(JoinFight(fight.id, newcomers, sides))
    elif sides and arranged(fight.fighters, regrouped(fight.sides, sides)) != fight.sides:
        changes.append(ChangeSides(fight.id, sides))
    if reason and reason != fight.reason:
        changes.append(DescribeFight(fight.id, reason))
    return _changed(call, fight, *changes)


def _changed(call: Call[Prison], fight: Fight, *changes: Command) -> Result:
    """With nothing to change, its round is shown again."""
    if call.timed:
        changes += (KeepWaiting(Wait(PICK, fight.id, fight.round)),)
    if changes:
        return together(changes)
    card = round_card(call.stage, fight)
    return replace(card, anew=True, sole=True)


def _line_up(call: Call[Prison], chosen: list[int], reason: str = "") -> Ask:
    stage = call.stage
    if not call.is_gm and not chosen:
        chosen = [call.actor()]
    named = references(chosen)
    free = call.offered(
        each
        for each in stage.world.living()
        if each.id not in chosen
        and not stage.state.sheet(each.id).helpless
        and not stage.state.fight_of(each.id)
    )
    if len(chosen) + len(free) < 2:
        raise NobodyToFight
    add = (
        Button(shortened(each.name, 30), with_reason(f"lineup {named} #{each.id}", reason))
        for each in free[:MOST_NAMES]
    )
    begin = Button("Начать бой", with_reason(f"fight {named}", reason), "primary")
    start = ((begin,),) if len(chosen) > 1 else ()
    text = f"В бою: {listed(map(stage.name, chosen))}. Кто ещё?" if chosen else "Кто дерётся?"
    return Ask(text, (*keyboard(add), *start))


@button_verb("lineup")
def line_up(call: Call[Prison]) -> Result:
    words = call.words()
    return _line_up(call, words.take_names(call.cast()), words.verbatim())


@button_verb("stopfight", gm=True)
def stop_fight(call: Call[Prison]) -> Result:
    return StopFight(open_fight(call, call.words()).id)


@button_verb("joinfight")
def join_fight(call: Call[Prison]) -> Result:
    words, stage = call.words(), call.stage
    fight = open_fight(call, words)
    if (who := words.take_name(call.cast())) is None and call.is_gm:
        free = [each for each in stage.world.living() if not stage.state.fight_of(each.id)]
        raise call.which_character("Кто вступает в бой?", call.offered(free), f"{fight.id} {{}}")
    free_own = [each.id for each in call.all_own if not stage.state.fight_of(each.id)]
    if who is None and (own := call.own_among(free_own, f"{fight.id} {{}}")):
        who = own.id
    return JoinFight(fight.id, (call.actor(who),))


@button_verb("leavefight", gm=True)
def leave_fight(call: Call[Prison]) -> Result:
    words = call.words()
    return RemoveFighter(open_fight(call, words).id, words.need_name(call.cast()))


@button_verb("letgo")
def let_go(call: Call[Prison]) -> Result:
    return LetGo(call.words().need_name(call.cast()))


@verb(
    "attack атака",
    summary="Удар без ответа",
    help="Для засады или удара по беспомощному: первым называют нападающего, вторым — цель.",
    examples=("/attack Кабан Лом",),
    gm=True,
)
def attack(call: Call[Prison]) -> Result:
    words, cast = call.words(), call.cast()
    put_names_first(words, call.cast(guesses=False), has_terms=False)
    words.expect(lone_name(call.cast(guesses=False)))
    first = words.take_name(cast)
    second = words.take_name(cast) if first else None
    if first and second:
        return Attack(first, second, words.rest())
    target = first or target_or_asked(call, words, "Кого атакуют?")
    return Attack(who_acts(call, target, with_reason(f"{{}} #{target}", words.rest())), target)


explain_with(
    {
        FightIsOver: "Этот бой уже окончен.",
        NobodyToFight: "Для боя нужны хотя бы двое, кто стоит на ногах и ещё не дерётся.",
        AlreadyFighting: "{name} уже в бою.",
        NotFighting: "{name} в этом бою не участвует.",
        HoldsNobody: "{name} никого не держит.",
    }
)
