"""`/as`, and the setting that lets a player have several characters."""

from domain.game import limits
from domain.game import seats as rules
from domain.game.refusals import NoCharacter
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Notice, Result, keyboard
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.errors import Invalid, quote

SEATS_TITLE = "Персонажей у игрока"
SEATS_NAMES = (SEATS_TITLE, "персонажей", "персонажи", "персонажей на игрока", "персов")
_HOW_TO_ALLOW = "Нескольких разрешает мастер: /settings персонажей 2"


@verb(
    "as за",
    summary="Выбрать, за кого играть",
    help="Когда у вас несколько персонажей: их разрешает мастер, «/settings персонажей 2». "
    "На один раз достаточно назвать своего персонажа в команде первым.",
    examples=("/as",),
)
def act_as(call: AnyCall) -> Result:
    words, own = call.words(), call.all_own
    if not own:
        if call.is_gm:
            return Notice("Мастер действует за любого: назовите персонажа в команде первым.")
        raise NoCharacter
    if not words and len(own) == 1:
        more = "Ещё один: /char Имя" if call.stage.world.seats > 1 else _HOW_TO_ALLOW
        return Notice(f"У вас один персонаж: {own[0].name}. {more}")
    who = call.target(words, f"Сейчас действует {own[0].name}. За кого играть?", own)
    if words:
        raise Invalid(
            f"{quote(words.verbatim())}: здесь пишут только имя. Чтобы сделать что-то за "
            "персонажа один раз, назовите его первым в самой команде."
        )
    return rules.ActAs(who)


@button_verb("seats")
def seats(call: AnyCall) -> Result:
    words = call.words()
    number = words.take_number(1, limits.SEATS)
    words.finish()
    if number is None:
        buttons = (Button(str(count), f"seats {count}") for count in range(1, 5))
        return Ask(f"{SEATS_TITLE}: {call.stage.world.seats}. Сколько можно?", keyboard(buttons, 4))
    if number.sign in ("+", "-"):
        raise Invalid(f"Напишите, сколько их может быть всего: от 1 до {limits.SEATS}.")
    return rules.ChangeSeats(number.value)


@tell.register
def _(event: rules.SeatsChanged, stage: AnyStage) -> str:
    return f"{SEATS_TITLE}: {event.before} → {event.after}"


@tell.register
def _(event: rules.ActorChosen, stage: AnyStage) -> str:
    return f"🎭 {stage.member_name(event.member)} теперь играет за: {stage.title(event.character)}"


explain_with({rules.ActsAlready: "Сейчас и так действует {name}."})
