"""/authority and /caste."""

from domain.game import limits
from domain.prison.authority import AuthorityChanged, ChangeAuthority, Dispute, DisputeAuthority
from domain.prison.castes import (
    CasteChanged,
    CasteEvent,
    CasteIsForNpcs,
    ChangeCaste,
    CollaborationMarked,
    NotAnInmate,
)
from domain.prison.influence import AUTHORITY
from domain.prison.rolling import FACES, STANDARD
from domain.prison.state import Caste, Prison
from tgbot.game.call import Call
from tgbot.game.cards import Result
from tgbot.game.orders import Scale, change_text, read_order, together
from tgbot.game.russian import dotted
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, tell
from tgbot.game.verbs import verb
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.leftovers import with_reason
from tgbot.parsing.slots import Slot, keyword
from tgbot.prison.characters import caste_options
from tgbot.prison.roll_text import DISPUTES
from tgbot.prison.vocabulary import CASTES, COLLABORATION

_DISPUTE = "спор"
_DISPUTE_ODDS = f"{sum(face >= STANDARD for face in FACES)}%"


@verb(
    "authority авторитет авт",
    summary="Изменить авторитет",
    help="«+1» и «-1» меняют, «=2» ставит ровно. «Спор» решает кубиком: 50 и больше — "
    "в пользу персонажа.",
    examples=("/authority Седой +1 разрулил", "/authority Седой =2", "/authority Седой спор"),
    gm=True,
    track=True,
)
def authority(call: Call[Prison]) -> Result:
    disputed = keyword(_DISPUTE, "спорно", "бросок")
    question = Slot(lambda words: words.take(DISPUTES) if disputed.value else None)
    title = call.stage.glossary.label(AUTHORITY, "Авторитет")
    order = read_order(
        call,
        f"{title}: у кого?" if AUTHORITY in call.stage.glossary.own else "Чей авторитет?",
        Scale(0, limits.MODIFIER, signed=True, dice=True),
        disputed,
        question,
    )
    amount = order.amount
    if disputed.value and (amount or len(order.characters) > 1):
        raise Invalid("Спор решают для одного персонажа и всегда на одно очко.")
    if question.value:
        return DisputeAuthority(order.characters[0], question.value, order.reason)
    if disputed.value:
        titles = map(DISPUTES.title, Dispute)
        options = {dotted(one, _DISPUTE_ODDS): order.line(f"{_DISPUTE} {one}") for one in titles}
        return order.ask("о чём спор? 50 и больше — в пользу персонажа.", options)
    if amount is None:
        return order.ask_which(call.stage.glossary.reword("что с авторитетом?"), "+1", "−1", "Спор")
    if not amount.sign and amount.value:
        value = order.size
        to_what = call.stage.glossary.reword("к авторитету")
        return order.ask_sign(f"прибавить {value} {to_what} или поставить ровно {value}?", value)
    relative = amount.sign in ("+", "-")
    return order.command(
        lambda each: ChangeAuthority(order.characters, each.signed, relative, order.reason),
        exact=not relative,
        least=0 if relative else -limits.MODIFIER,
    )


@verb(
    "caste каста масть",
    summary="Сменить касту",
    help="Словами «сотрудничает» и «не сотрудничает» отмечают того, кто открыто работает "
    "на администрацию.",
    examples=("/caste Лом активисты", "/caste Щегол сотрудничает"),
    gm=True,
)
def caste(call: Call[Prison]) -> Result:
    castes = call.stage.glossary.of(CASTES)
    chosen, collaborator = Slot(castes), Slot(COLLABORATION)
    order = read_order(call, "Чья каста?", None, chosen, collaborator)
    if chosen.values or collaborator.values:
        change = (chosen.value, collaborator.value, order.reason)
        return together(ChangeCaste(who, *change) for who in order.characters)
    if len(order.characters) > 1:
        return order.ask(
            "какая будет каста?",
            {castes.title(each): order.line(CASTES.title(each)) for each in Caste},
        )
    who, reason = order.characters[0], order.reason
    sheet = call.stage.state.sheet(who)
    options = caste_options(call.stage, who)
    if not sheet.caste.is_staff:
        mark = COLLABORATION.title(not sheet.collaborator)
        options.append((mark.capitalize(), f"#{who} {mark}"))
    raise Ambiguous(
        f"{call.stage.name(who)}: сейчас каста «{castes.title(sheet.caste)}». Какая будет?",
        [(label, with_reason(args, reason)) for label, args in options],
    )


def caste_change(stage: Stage[Prison], event: CasteEvent) -> str:
    title = stage.glossary.of(CASTES).title
    return f"Каста: {title(event.before)} → {title(event.after)}"


@tell.register
def _(event: AuthorityChanged, stage: Stage[Prison]) -> str:
    who, before, after = event.character, event.before, event.after
    title = stage.glossary.label(AUTHORITY, "Авторитет")
    return f"👑 {change_text(stage, who, title, before, after, event.reason)}"


@tell.register
def _(event: CasteChanged, stage: Stage[Prison]) -> str:
    return dotted(stage.title(event.character), caste_change(stage, event), event.reason)


@tell.register
def _(event: CollaborationMarked, stage: Stage[Prison]) -> str:
    how = "теперь открыто" if event.collaborator else "больше не"
    what = stage.glossary.reword("сотрудничает с администрацией")
    return f"{stage.title(event.character)} {how} {what}"


explain_with(
    {
        CasteIsForNpcs: "В администрации бывают только персонажи мастера.",
        NotAnInmate: "Сотрудничать с администрацией может только сиделец, а {name} — из персонала.",
    }
)
