"""Bringing on an NPC who was prepared with `/secret npc`."""

from collections.abc import Iterable

from domain.game.characters import CharacterPrepared
from domain.game.off_stage import BringOn, CharacterBroughtOn, OnStageAlready
from domain.game.refusals import StillOffStage
from domain.game.secrecy import NothingToReveal
from domain.game.turn import Together
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Prompt, Result
from tgbot.game.newcomers import checked_name
from tgbot.game.off_stage import ask_to_bring_on
from tgbot.game.party import entrance_button
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, explain_with, offer, tell
from tgbot.game.verbs import button_verb


@button_verb("bringon", gm=True)
def bring_on(call: AnyCall) -> Result:
    """`bringon #WHO…`. A new name, if one follows, is the last one's."""
    references, name = call.button_args(r"((?:#[0-9]{1,9} ?)+)(.*)")
    ids = [int(each[1:]) for each in references.split()]
    new_names = {ids[-1]: checked_name(" ".join(name.split()))} if name else {}
    for each in (each for each in call.off_stage if each.id in ids):
        wanted = new_names.get(each.id, each.name)
        if call.stage.world.named(wanted):
            others = "".join(f"#{id} " for id in ids if id != each.id and id not in new_names)
            question = f"Имя «{wanted}» уже занято. Под каким именем вывести на сцену?"
            return Prompt(question, f"bringon {others}#{each.id}")
    return Together(tuple(BringOn(id, new_names.get(id, "")) for id in ids))


@tell.register
def _(event: CharacterPrepared, stage: AnyStage) -> str:
    return dotted(f"👤 {stage.title(event.character)}", "новый НПС за кулисами")


@offer.register
def _(event: CharacterPrepared, stage: AnyStage) -> Iterable[Button]:
    yield Button("Лист", f"sheet #{event.character}", debounced=True, about=event.character)
    yield entrance_button(event.character)


@tell.register
def _(event: CharacterBroughtOn, stage: AnyStage) -> str:
    return dotted(f"👤 {stage.title(event.character)}", "новый НПС выходит на сцену")


@explain.register
def _(refusal: StillOffStage, call: AnyCall) -> str | Ask:
    known = [each for each in call.off_stage if each.id in refusal.characters]
    if known and call.private:
        return ask_to_bring_on(known, "secret " * call.secret + call.line)
    if call.verb == "reveal":
        return explain(NothingToReveal(), call)
    return lines("Отсюда это не сделать.", "Повторите в личном чате со мной." * (not call.private))


explain_with({OnStageAlready: "{name} уже на сцене."})
