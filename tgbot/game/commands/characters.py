"""Looking at characters, and what any system does to them: claiming, renaming, death."""

from collections.abc import Iterable
from dataclasses import replace

from domain.game import characters as rules
from domain.game.refusals import NoSuchAction
from domain.game.turn import Together
from eventstore import history
from tgbot.game.call import CONFIRMED, AnyCall
from tgbot.game.cards import (
    LABEL_WIDTH,
    Ask,
    Button,
    Card,
    Instead,
    Performance,
    Prompt,
    Result,
    keyboard,
    shortened,
)
from tgbot.game.effects import FollowBoard
from tgbot.game.newcomers import JOIN_AGAIN, checked_name
from tgbot.game.party import (
    at_table,
    board,
    claim_button,
    entrance_button,
    glance,
    page_count,
    return_button,
    sheet_card,
    sheet_text,
)
from tgbot.game.russian import action_number, dotted, lines, listed
from tgbot.game.stage import AnyStage, stage_for
from tgbot.game.telling import explain, explain_with, offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import italic
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.targets import doubt_the_doer, take_exceptions, take_targets
from tgbot.parsing.words import Words


@verb(
    "sheet лист",
    summary="Лист персонажа",
    help="С номером действия — каким лист был сразу после него.",
    examples=("/sheet Лом", "/sheet", "/sheet Лом №3"),
    everyday=True,
)
async def sheet(call: AnyCall) -> Result:
    words = call.words()
    if words.take_everyone():
        return Instead(f"party {words.verbatim()}")
    named, number = Slot(call.cast()), Slot(Words.take_reference)
    fill(words, named, number)
    if words:
        raise words.unknown_name()
    fallback = call.replied_character or call.own
    id = named.value or (fallback and fallback.id)
    if not id:
        raise call.which_character("Чей лист?", call.offered(at_table(call.stage)))
    if number.value is None:
        return sheet_card(call.stage, id)
    stage = call.stage
    found = await history.by_number(call.lookup.log, stage.viewer, number.value)
    if found is None:
        raise NoSuchAction(number.value)
    game = (await call.lookup.log.head(found.last_seq)).game
    then = stage_for(stage.presenter, game, stage.viewer, stage.people, found.action.at)
    if id not in then.world.characters:
        raise Invalid(
            f"{stage.name(id)}: на {action_number(number.value)} такого персонажа не было."
        )
    when = f"После {action_number(number.value)}, {stage.local(found.action.at):%d.%m.%Y %H:%M}"
    return Card(lines(italic(when), sheet_text(then, id)))


@verb(
    "party стол партия",
    summary="Все персонажи разом",
    help="Закрепите эту карточку: она обновляется сама, а имя на кнопке открывает лист.",
    examples=("/party",),
    everyday=True,
)
def party(call: AnyCall) -> Result:
    words = call.words()
    if words.peek(call.cast(guesses=False)):
        return Instead(f"sheet {words.text}")
    page = words.take_number(1, page_count(call.stage))
    words.finish()
    if page and page.value > 1:
        return Instead(f"partypage {page.value}")
    card = board(call.stage)
    if call.private:
        return replace(card, key="")
    return Performance(None, (replace(card, anew=True, pin=True),), (FollowBoard(),))


@button_verb("partypage")
def party_page(call: AnyCall) -> Result:
    """A menu of its own, which turns in place: the pinned board is everyone's."""
    (page,) = call.button_args(r"([1-9][0-9]?)")
    card = board(call.stage, min(int(page), page_count(call.stage)) - 1)
    return Ask(card.text, card.buttons, cancel=False)


@button_verb("controls", gm=True)
def controls(call: AnyCall) -> Result:
    stage, id = call.stage, call.words().need_name(call.cast())
    character = stage.world.characters[id]
    if character.retired:
        return Ask(glance(stage, character), ((return_button(id),),))
    cast = [Button("Копия", f"copysheet #{id}"), Button("Убрать", f"retire #{id}")]
    if not character.alive:
        return Ask(
            glance(stage, character), keyboard((Button("Воскресить", f"revive #{id}"), *cast))
        )
    buttons = [
        Button("Вещи", f"item #{id}"),
        Button("Счётчики", f"counter #{id}"),
        Button("Имя", f"rename #{id}"),
    ]
    if character.owner is not None:
        buttons.append(Button("Снять игрока", f"giveup #{id}"))
    if not character.npc:
        buttons += (Button("Передать", f"handover #{id}"), Button("Сделать НПС", f"makenpc #{id}"))
    if character.off_stage:
        buttons.append(entrance_button(id))
    elif character.hidden:
        buttons.append(Button("Открыть числа", f"unveil #{id}"))
    buttons += cast
    buttons.append(Button("Смерть", f"kill #{id}", "danger"))
    return Ask(glance(stage, character), stage.presenter.gm_controls(stage, id) + keyboard(buttons))


@verb(
    "claim взять",
    summary="Взять готового персонажа",
    help="Персонажа, которого подготовил мастер или оставил другой игрок.",
    examples=("/claim",),
)
def claim(call: AnyCall) -> Result:
    words = call.words()
    free = [each for each in call.stage.world.characters.values() if each.claimable]
    id = call.target(words, "Кем будете играть?", free)
    words.finish()
    return rules.Claim(id)


@button_verb("giveup")
def give_up(call: AnyCall) -> Result:
    return rules.GiveUp(call.words().need_name(call.cast()))


@button_verb("unveil", gm=True)
def unveil(call: AnyCall) -> Result:
    return rules.Unveil(call.words().need_name(call.cast()))


@button_verb("rename")
def rename(call: AnyCall) -> Result:
    reference, _, name = call.args.partition(" ")
    id = Words(reference).need_name(call.cast())
    if not name.strip():
        return Prompt(f"{call.stage.name(id)}: какое будет новое имя?", f"rename #{id}")
    return rules.Rename(id, checked_name(" ".join(name.split())))


@verb(
    "kill смерть убить",
    summary="Смерть персонажа",
    help="Лист и история останутся, а игрок сможет создать нового персонажа.",
    examples=("/kill Лом обвал в шахте",),
    gm=True,
)
def kill(call: AnyCall) -> Result:
    words = call.words()
    confirmed = call.pressed and words.take_keyword(CONFIRMED)
    doubt_the_doer(words, call.cast(guesses=False))
    doomed, reason = call.targets(words, "Чья смерть?"), words.rest()
    if len(doomed) == 1 or confirmed:
        return Together(tuple(rules.Kill(id, reason) for id in doomed))
    # In «Лом Кабан зарезал» the second name is the killer's.
    options = [("Да, всех", f"{CONFIRMED} {words.text}")]
    again = call.words()
    several = call.everyone(again) or again.take_group(call.cast())
    if not several and (first := again.take_name(call.cast())):
        only = f"Только {shortened(call.stage.name(first), LABEL_WIDTH[2])}"
        options.append((only, f"#{first} — {again.verbatim()}"))
    raise Ambiguous(f"Отметить смерть всех: {listed(map(call.stage.name, doomed))}?", options)


@verb(
    "revive воскресить",
    summary="Вернуть к жизни",
    help="Если смерть была ошибкой, лучше отменить её: /undo.",
    examples=("/revive",),
    gm=True,
)
def revive(call: AnyCall) -> Result:
    words = call.words()
    dead = [each for each in at_table(call.stage) if not each.alive]
    if dead and words.take_everyone():
        staying = take_exceptions(words, call.cast(), call.stage.world.characters)
        back = [each.id for each in call.in_scene(dead) if not each.npc and each.id not in staying]
    else:
        back = take_targets(words, call.cast()) or [
            call.target(words, "Кого вернуть к жизни?", dead)
        ]
    reason = words.rest()
    return Together(tuple(rules.Revive(id, reason) for id in back))


@tell.register
def _(event: rules.CharacterCreated, stage: AnyStage) -> str:
    what = "новый НПС" if event.npc else "новый персонаж"
    return dotted(f"👤 {stage.title(event.character)}", what)


@offer.register
def _(event: rules.CharacterCreated, stage: AnyStage) -> Iterable[Button]:
    character = stage.game.character(event.character)
    if character.claimable:
        yield claim_button(character)
    if len(stage.world.all_played_by(character.owner)) > 1:
        yield Button("Играть за этого", f"as #{character.id}", about=character.id)
    yield Button("Лист", f"sheet #{character.id}", debounced=True, about=character.id)


@tell.register
def _(event: rules.CharacterRenamed, stage: AnyStage) -> str:
    return f"Имя: {event.before} → {event.after}"


@tell.register
def _(event: rules.OwnerChanged, stage: AnyStage) -> str:
    before, after = (stage.member_name(m) if m else "никто" for m in (event.before, event.after))
    return dotted(stage.title(event.character), f"играет: {before} → {after}")


@offer.register
def _(event: rules.OwnerChanged, stage: AnyStage) -> Iterable[Button]:
    if event.after is None:
        yield claim_button(stage.game.character(event.character))


@tell.register
def _(event: rules.CharacterUnveiled, stage: AnyStage) -> str:
    return dotted(stage.title(event.character), "числа открыты всем")


@tell.register
def _(event: rules.CharacterDied, stage: AnyStage) -> str:
    return dotted(f"☠️ {stage.title(event.character)}", "смерть", event.reason)


@offer.register
def _(event: rules.CharacterDied, stage: AnyStage) -> Iterable[Button]:
    if event.owner is not None:
        yield JOIN_AGAIN


@tell.register
def _(event: rules.CharacterRevived, stage: AnyStage) -> str:
    return dotted(stage.title(event.character), "снова среди живых", event.reason)


@explain.register
def _(refusal: rules.AlreadyPlaying, call: AnyCall) -> str:
    if (seats := call.stage.world.seats) > 1:
        return f"В этой игре персонажей у игрока не больше {seats}. Выбрать из своих: /as"
    name = call.stage.name(refusal.character)
    return f"У вас уже есть персонаж: {name}. Двоих сразу вести нельзя. Лист: /sheet"


explain_with(
    {
        rules.NameTaken: "Имя «{name}» в этой игре уже занято. Выберите другое.",
        rules.SheetLocked: "{name}: после первого броска лист меняет только мастер.",
        rules.NotClaimable: "{name}: этого персонажа взять нельзя, он занят.",
        rules.NotDead: "{name} и так среди живых.",
    }
)
