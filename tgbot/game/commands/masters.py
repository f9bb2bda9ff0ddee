"""`/gm`: deputies, handing over, and the chat's owner taking over."""

from dataclasses import replace
from functools import partial

from domain.game.lifecycle import ChangeGms, ChatOwnerOnly, GmsChanged, LastGm, TakeOver
from domain.game.refusals import GmOnly, NothingChanges
from eventstore import people
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Card, Performance, Result, keyboard, shortened
from tgbot.game.commands.leavers import leaver_card
from tgbot.game.effects import Store
from tgbot.game.russian import listed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, tell
from tgbot.game.verbs import verb
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.names import Cast, Named
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.vocabulary import Vocabulary

_CHANGES = Vocabulary(
    {
        "add": ("добавить", "назначить", "помощник", "add"),
        "remove": ("снять", "убрать", "удалить", "remove"),
        "hand": ("передать", "отдать"),
        "bar": ("отстранить", "выгнать", "забанить", "бан", "исключить", "ban"),
        "admit": ("вернуть", "допустить", "пустить", "разбанить", "unban"),
        "take": ("забрать", "взять", "стать", "я"),
    },
    prefixes=False,
)
_QUESTIONS = {
    "add": "Кого назначить?",
    "remove": "Кого снять?",
    "hand": "Кому передать игру?",
    "bar": "Кого отстранить от игры?",
    "admit": "Кого вернуть в игру?",
}
_UNSEEN = "Пусть человек напишет здесь /start, или ответьте этой командой на его сообщение."


def _names(stage: AnyStage, members: tuple[int, ...]) -> str:
    return listed(map(stage.member_name, members))


@verb(
    "gm мастер",
    summary="Мастера и помощники",
    help="Назначить или снять помощника, передать игру. Человека укажите по имени, @нику или "
    "ответом на его сообщение. Владелец чата всегда может стать мастером. "
    "«Отстранить» закрывает человеку игру и в группе, и в личном чате; «вернуть» открывает.",
    examples=("/gm",),
)
async def gm(call: AnyCall) -> Result:
    stage, words = call.stage, call.words()
    present = [each for each in stage.people.values() if each.user_id]
    change = Slot(_CHANGES)
    person = Slot(Cast(Named(each.member, each.name, each.username) for each in present))
    character = Slot(call.cast(guesses=False))
    sign = words.take_sign()
    fill(words, change, person)
    if person.value is None:
        fill(words, character)
    if words:
        raise Invalid(f"Не знаю участника {quote(words.next_word)}. {_UNSEEN}")
    owner = character.value and stage.game.character(character.value).owner
    if character.value and not owner:
        raise Invalid(f"{stage.name(character.value)}: у этого персонажа нет игрока.")
    member = person.value or owner or call.reply.member
    wanted = change.value or ("remove" if sign == "-" else "add" if member else None)
    if wanted == "take" or (wanted == "add" and member == call.member and not call.is_gm):
        status = None if call.private else await call.lookup.chat_status(call.sender.user_id)
        back = (_barring(call, call.member, False),) * stage.people[call.member].barred
        return Performance(TakeOver(), effects=back, owns_chat=status == "creator")
    if wanted is None:
        return _menu(call)
    if not call.is_gm:
        raise GmOnly
    if member is None:
        among = _candidates(call, wanted)
        if not among:
            raise Invalid(f"Других участников я пока не знаю. {_UNSEEN}")
        word = _CHANGES.title(wanted)
        labels = ((shortened(stage.member_name(each)), each) for each in among)
        raise Ambiguous(_QUESTIONS[wanted], ((name, f"{word} #{id}") for name, id in labels))
    return _change(call, wanted, member)


def _change(call: AnyCall, wanted: str, member: int) -> Result:
    if wanted in ("bar", "admit"):
        return _bar(call, member, wanted == "bar")
    if wanted == "remove":
        return ChangeGms(remove=member)
    if (person := call.stage.people[member]).barred:
        raise Invalid(f"Сначала верните участника в игру: /gm вернуть {person.name}")
    return ChangeGms(add=member, remove=call.member if wanted == "hand" else None)


def _candidates(call: AnyCall, wanted: str) -> list[int]:
    gms, known = call.stage.ledger.gms, [p for p in call.stage.people.values() if p.user_id]
    if wanted == "remove":
        return list(gms)
    out = (call.member,) if wanted == "bar" else gms
    return [p.member for p in known if p.barred == (wanted == "admit") and p.member not in out]


def _bar(call: AnyCall, member: int, barred: bool) -> Result:
    """For when Telegram does not tell of a departure, or the person stays in the group."""
    if member == call.member:
        raise Invalid("Себя отстранить нельзя. Передать игру другому: /gm передать")
    if call.stage.people[member].barred == barred:
        raise NothingChanges
    what = "закрыт, и в группе, и в личном чате" if barred else "снова открыт"
    undo = Button("Вернуть доступ", f"gm вернуть #{member}")
    text = f"{'🚫' if barred else '🤝'} {call.stage.member_name(member)}: доступ к игре {what}."
    demotion = ChangeGms(remove=member) if barred and member in call.stage.ledger.gms else None
    card = (barred and leaver_card(call.stage, member, text)) or Card(text)
    card = replace(card, buttons=card.buttons + ((undo,),) * barred)
    return Performance(demotion, (card,), (_barring(call, member, barred),))


def _barring(call: AnyCall, member: int, barred: bool) -> Store:
    game_id = call.lookup.record.id
    return Store(partial(people.set_barred, game_id=game_id, member=member, barred=barred))


def _menu(call: AnyCall) -> Ask:
    buttons = [Button("Стать мастером", "gm стать")]
    if call.is_gm:
        buttons = [
            Button("Назначить помощника", "gm назначить"),
            Button("Снять", "gm снять"),
            Button("Передать игру", "gm передать"),
            Button("Отстранить", "gm отстранить"),
            *[Button("Вернуть доступ", "gm вернуть")] * bool(_candidates(call, "admit")),
        ]
    return Ask(f"Игру ведут: {_names(call.stage, call.stage.ledger.gms)}", keyboard(buttons))


@tell.register
def _(event: GmsChanged, stage: AnyStage) -> str:
    return f"👑 Мастера: {_names(stage, event.before)} → {_names(stage, event.after)}"


explain_with(
    {
        LastGm: "Без мастера игре нельзя. Сначала назначьте другого: /gm",
        ChatOwnerOnly: "Сам стать мастером может только владелец чата, и только в группе.",
    }
)
