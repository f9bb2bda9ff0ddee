"""The GM's choice when a player has gone: hand the character over, make an NPC, or retire."""

from domain.game import leavers as rules
from eventstore import history
from tgbot.game.call import MOST_NAMES, STALE_BUTTON, AnyCall
from tgbot.game.cards import Ask, Button, Card, Instead, Result, keyboard, shortened
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, named_keyboard, tell
from tgbot.game.verbs import button_verb
from tgbot.parsing.errors import Invalid

_CHOICES = {"handover": "Передать", "makenpc": "Сделать НПС", "retire": "Убрать"}


def leaver_card(stage: AnyStage, member: int, news: str, scene: int | None = None) -> Card | None:
    """None if they leave nobody behind."""
    characters = stage.world.all_played_by(member)
    if not characters or stage.ledger.ended:
        return None
    buttons = (
        Button(label, f"leaver {member} {verb} #{each.id}", about=each.id)
        for each in characters
        for verb, label in _CHOICES.items()
    )
    names = listed(stage.title(each.id) for each in characters)
    text = lines(news, f"Без игрока: {names}. {stage.mention_gms()}, как поступим?")
    return Card(text, named_keyboard(buttons, stage), scene=scene)


@button_verb("departed")
async def departed(call: AnyCall) -> Result:
    """The bot's own line, run when it learns of a departure. It is no member of the game."""
    if call.member:
        raise Invalid(STALE_BUTTON)
    stage, member = call.stage, int(call.args)
    own = (each.id for each in stage.world.all_played_by(member))
    scene = await history.last_scene(call.lookup.log, own)
    news = f"🚪 {stage.member_name(member)} больше не в группе."
    if card := leaver_card(stage, member, news, scene):
        return card
    raise Invalid(STALE_BUTTON)


@button_verb("leaver", gm=True)
def choose_for_leaver(call: AnyCall) -> Result:
    """`MEMBER VERB #CHARACTER`, for as long as the character is theirs and they are gone."""
    verbs = "|".join(_CHOICES)
    member, verb, who = call.button_args(rf"([0-9]{{1,9}}) ({verbs}) #([0-9]{{1,9}})")
    stage, person = call.stage, call.stage.people.get(int(member))
    if all(each.id != int(who) for each in stage.world.all_played_by(int(member))):
        raise Invalid("С этим персонажем уже всё решено.")
    if person and person.takes_part:
        raise Invalid(f"{person.name} снова с нами, и персонаж остаётся у своего игрока.")
    return Instead(f"{verb} #{who}")


@button_verb("handover", gm=True)
def hand_over(call: AnyCall) -> Result:
    """`#CHARACTER [MEMBER]`."""
    reference, member = call.button_args(r"(#[0-9]{1,9}) ?([0-9]{1,9})?")
    stage, who = call.stage, call.words(reference).need_name(call.cast())
    takers = [
        person.member
        for person in stage.people.values()
        if person.takes_part and person.member != stage.game.character(who).owner
    ]
    if member:
        if int(member) not in takers:
            raise Invalid("Этому человеку персонажа уже не передать. Выберите другого.")
        return rules.Reassign(who, int(member))
    free = list(filter(stage.world.has_seat_for, takers))
    buttons = [
        Button(shortened(stage.member_name(each)), f"handover #{who} {each}")
        for each in free[:MOST_NAMES]
    ]
    if stage.game.character(who).owner is not None:
        buttons.append(Button("Любому, кто возьмёт", f"giveup #{who}"))
    more = f"Второго персонажа игроку разрешает /settings персонажей {stage.world.seats + 1}"
    text = lines(f"{stage.name(who)}: кому передать?", more * (len(free) < len(takers)))
    return Ask(text, keyboard(buttons))


@button_verb("makenpc", gm=True)
def make_npc(call: AnyCall) -> Result:
    return rules.MakeNpc(call.words().need_name(call.cast()))


@tell.register
def _(event: rules.CharacterMadeNpc, stage: AnyStage) -> str:
    return dotted(f"👤 {stage.title(event.character)}", "теперь НПС")


explain_with(
    {
        rules.NpcAlready: "{name} — уже НПС.",
        rules.NoSeatLeft: "У этого игрока уже есть {name}. Больше разрешает /settings персонажей",
    }
)
