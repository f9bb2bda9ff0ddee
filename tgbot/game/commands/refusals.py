"""The wording of refusals that any rule can give."""

from domain.game import refusals
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask
from tgbot.game.newcomers import JOIN
from tgbot.game.party import game_title
from tgbot.game.russian import action_number, number
from tgbot.game.telling import explain, explain_with

_COUNTED = {
    "characters": "персонажей в игре",
    "timers": "таймеров в игре",
    "scenes": "сцен в игре",
    "macros": "макросов у одного человека",
    "tables": "таблиц в игре",
    "entries": "строк в таблице",
    "things": "вещей у персонажа",
    "stash": "вещей в общаке",
    "count": "штук одной вещи",
    "counters": "счётчиков у игры или у персонажа",
}
_MEASURED = {"name": "Имя или название", "note": "Заметка"}

explain_with(
    {
        refusals.GmOnly: "Это может только мастер.",
        refusals.GameOver: "Игра завершена. Открыть её снова может мастер: /endgame",
        refusals.NothingChanges: "Ничего не изменилось: так уже и есть.",
        refusals.NoSuchCharacter: "Такого персонажа в игре больше нет.",
        refusals.NotYours: "{name} — не ваш персонаж. За чужих действует только мастер.",
        refusals.AimedAtSelf: "На себя это не действует: выберите кого-то другого.",
        refusals.Dead: "{name}: персонажа нет в живых.",
    }
)


@explain.register
def _(refusal: refusals.GameUnderWay, call: AnyCall) -> str:
    return f"Здесь уже идёт игра {game_title(call.stage)}. Сначала мастер завершит её: /endgame"


@explain.register
def _(refusal: refusals.NoCharacter, call: AnyCall) -> str | Ask:
    text = "У вас нет персонажа. Создайте его: /char"
    return text if call.pressed or call.secret else Ask(text, ((JOIN,),))


@explain.register
def _(refusal: refusals.TooMany, call: AnyCall) -> str:
    what = {**_COUNTED, **call.stage.presenter.limit_names}[refusal.what]
    return f"Не больше {refusal.limit} {what}."


@explain.register
def _(refusal: refusals.TooLong, call: AnyCall) -> str:
    return f"{_MEASURED.get(refusal.what, 'Текст')} — не длиннее {refusal.limit} символов."


@explain.register
def _(refusal: refusals.OutOfRange, call: AnyCall) -> str:
    return f"Нужно число от {number(refusal.low)} до {number(refusal.high)}."


@explain.register
def _(refusal: refusals.NoSuchAction, call: AnyCall) -> str:
    return f"Действия {action_number(refusal.number)} нет. Номера видны на карточках и в /history."
