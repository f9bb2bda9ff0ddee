"""/weapon: giving, taking and moving weapons."""

import re

from domain.game import limits
from domain.prison import weapons as rules
from domain.prison.state import Prison, Weapon, WeaponKind
from tgbot.game.call import Call
from tgbot.game.cards import Prompt, Result, shortened
from tgbot.game.russian import dotted, signed
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, tell
from tgbot.game.verbs import verb
from tgbot.game.whom import each_in_turn, others
from tgbot.parsing.errors import Ambiguous, Reworded
from tgbot.parsing.targets import sure_name
from tgbot.parsing.vocabulary import Keywords, Vocabulary
from tgbot.parsing.words import Words
from tgbot.prison.typed_weapon import read_weapon
from tgbot.prison.vocabulary import WEAPON_KINDS

_TAKE, _PASS, _DROP, _PICK_UP, _OTHER = "Забрать", "Передать", "Уронить", "Поднять", "Другое"
_DEEDS = Keywords(
    {
        _TAKE: (_TAKE, "отобрать", "убрать", "изъять", "нет"),
        _PASS: (_PASS, "отдать"),
        _DROP: (_DROP, "бросить", "выбросить"),
        _PICK_UP: (_PICK_UP, "подобрать"),
        _OTHER: (_OTHER,),
    }
)
_GIVE = ("дать", "выдать", "вручить", "получает", "берёт")
_READY_MADE = ("заточка", "дубинка", "кирпич метательное", "пистолет")

_SIGN = re.compile(r"\+|-(?! )")
_JOINT = re.compile(r"(?:[,;\n] *+(?:[иа] )?| [иа] )(?=\w)")


@verb(
    "weapon оружие",
    summary="Выдать или забрать оружие",
    help="После названия можно указать вид («огнестрел», «метательное»), «урон 2», "
    "«попадание +10», «бросок урона +10» и примечание после тире. Ещё бывает «забрать», "
    "«передать», «уронить» и «поднять». Через /secret оружие скрыто до первого удара.",
    examples=(
        "/weapon Кабан заточка",
        "/weapon Петренко пистолет огнестрел урон 2",
        "/weapon Кабан передать Лом",
        "/weapon Лом забрать",
    ),
    gm=True,
    secret=True,
)
def weapon(call: Call[Prison]) -> Result:
    words = call.words()
    words.take_keyword(*_GIVE)
    deed = words.take(_DEEDS)
    who = _owner_named_last(call, words) or each_in_turn(call, words, "Чьё оружие?")
    words.take_keyword(*_GIVE)
    deed = deed or words.take(_DEEDS)
    if deed is None and (sign := words.take_pattern(_SIGN)) and sign[0] == "-":
        deed = _TAKE
    if deed is None:
        if not words:
            raise _menu(call, who)
        _split_by_owner(call, words)
        return rules.GiveWeapon(who, read_weapon(words, f"#{who}"))
    if deed == _OTHER:
        return Prompt("Какое оружие? Например: «нож, урон 2, попадание +10».", f"weapon #{who}")
    if deed == _PASS:
        return _hand_over(call, words, who)
    name = _known_name(call, who, words.verbatim(limits.NAME))
    commands = {_TAKE: rules.TakeWeapon, _DROP: rules.DropWeapon, _PICK_UP: rules.PickUpWeapon}
    return commands[deed](who, name)


def _owner_named_last(call: Call[Prison], words: Words) -> int | None:
    """«заточка Кабану». Only the capital tells Лом from a лом."""
    cast = call.cast(guesses=False)
    if (
        words
        and not (words.peek(cast) or words.ahead(words.position).take_everyone())
        and words.text.split()[-1][0].isupper()
    ):
        return words.take_name(cast, anywhere=True)
    return None


def _split_by_owner(call: Call[Prison], words: Words) -> None:
    """«Кабан нож, Лом труба»."""
    cast, folded = call.cast(guesses=False), words.exposed
    for joint in _JOINT.finditer(folded, words.position + 1):
        if words.text[joint.end()].isupper() and sure_name(cast, folded, joint.end()):
            raise Reworded(words.text[: joint.start()], f"weapon {words.text[joint.end() :]}")


def _hand_over(call: Call[Prison], words: Words, who: int) -> rules.HandOver:
    receiver = words.take_name(call.cast(guesses=False), anywhere=True)
    name = words.verbatim(limits.NAME)
    if receiver is None:
        args = f"#{who} {_PASS} {{}} {name}"
        raise call.which_character("Кому передать?", others(call, {who}), args)
    return rules.HandOver(who, receiver, _known_name(call, who, name))


def _known_name(call: Call[Prison], who: int, typed: str) -> str:
    """«заточку» as the «заточка» that is at hand."""
    state = call.stage.state
    places = (state.arms.get(who), state.stashes.get(who), state.floors.get(call.scene))
    names = {each.name: (each.name,) for place in places for each in place or ()}
    found = Vocabulary(names, typos=False).match(typed)
    return found[0] if len(found) == 1 else typed


def _menu(call: Call[Prison], who: int) -> Ambiguous:
    state = call.stage.state
    options = [(kind.split()[0].capitalize(), kind) for kind in _READY_MADE]
    options.append(("Другое…", _OTHER))
    if in_hand := state.in_hand(who):
        options += [(deed, deed) for deed in (_TAKE, _PASS, _DROP)]
    for name in dict.fromkeys(each.name for each in state.floors.get(call.scene, ())[-10:]):
        options.append((f"{_PICK_UP}: {shortened(name, 21)}", f"{_PICK_UP} {name}"))
    now = f"в руках {in_hand.name}" if in_hand else "без оружия"
    question = f"{call.stage.name(who)} — {now}. Что выдать?"
    return Ambiguous(question, [(label, f"#{who} {args}") for label, args in options])


def weapon_text(weapon: Weapon) -> str:
    details = (
        WEAPON_KINDS.title(weapon.kind) if weapon.kind is not WeaponKind.CONTACT else "",
        f"урон {weapon.damage}" if weapon.damage else "",
        f"попадание {signed(weapon.to_hit)}" if weapon.to_hit else "",
        f"бросок урона {signed(weapon.to_damage)}" if weapon.to_damage else "",
        weapon.note,
    )
    return f"{weapon.name} ({', '.join(filter(None, details))})" if any(details) else weapon.name


@tell.register
def _(event: rules.WeaponGiven, stage: Stage[Prison]) -> str:
    deed = "прячет при себе" if event.secret else "получает"
    return f"🔪 {stage.title(event.character)} {deed} оружие: {weapon_text(event.weapon)}"


@tell.register
def _(event: rules.WeaponTaken, stage: Stage[Prison]) -> str:
    return f"{stage.title(event.character)} лишается оружия: {weapon_text(event.weapon)}"


@tell.register
def _(event: rules.WeaponDrawn, stage: Stage[Prison]) -> str:
    return f"🔪 {stage.title(event.character)} достаёт спрятанное: {weapon_text(event.weapon)}"


@tell.register
def _(event: rules.WeaponPassed, stage: Stage[Prison]) -> str:
    hands = f"{stage.title(event.loser)} → {stage.title(event.character)}"
    return dotted(f"🔪 Оружие переходит: {hands}", event.weapon.name)


@tell.register
def _(event: rules.WeaponDropped, stage: Stage[Prison]) -> str:
    return f"🔪 {stage.title(event.character)} теряет оружие: {event.weapon.name} теперь на полу"


@tell.register
def _(event: rules.WeaponPickedUp, stage: Stage[Prison]) -> str:
    return f"🔪 {stage.title(event.character)} поднимает с пола оружие: {event.weapon.name}"


explain_with(
    {
        rules.Unarmed: "{name} без оружия.",
        rules.NoSuchWeapon: "Такого оружия здесь нет: «{name}».",
        rules.NothingOnFloor: "На полу нет оружия.",
    }
)
