"""`/retire`, and «Вернуть»."""

from collections.abc import Iterable

from domain.game import retirement as rules
from domain.game.refusals import Retired
from domain.game.turn import Together
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Instead, Notice, Result, keyboard
from tgbot.game.newcomers import JOIN_AGAIN
from tgbot.game.party import at_table, name_label, off_stage_mark, return_button
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.names import Cast, Named
from tgbot.parsing.targets import lone_name, take_targets

_BACK = ("вернуть", "верни", "обратно")


@verb(
    "retire убрать",
    summary="Убрать персонажа со стола",
    help="Его не будет в /party, на кнопках и среди «всех», а его сроки остановятся. Лист и "
    "история останутся. Обратно — кнопкой «Вернуть» или «/retire вернуть Имя».",
    examples=("/retire Лом", "/retire вернуть Лом"),
    gm=True,
)
def retire(call: AnyCall) -> Result:
    words, present = call.words(), at_table(call.stage)
    if words.take_keyword(*_BACK):
        return Instead(f"return {words.verbatim()}")
    if not words and not call.replied_character:
        return _menu(call)
    # Unlike in other commands, a group's name stands for its dead too.
    everyone = call.stage.world.characters.values()
    cast = Cast(Named(c.id, c.name, mark=off_stage_mark(c), retired=c.retired) for c in everyone)
    words.expect(lone_name(call.cast(guesses=False)))
    named = call.everyone(words) or take_targets(words, cast)
    named = named or [call.target(words, "Кого убрать?", present)]
    reason = words.rest()
    return Together(tuple(rules.Retire(id, reason) for id in named))


def _menu(call: AnyCall) -> Result:
    present = sorted(at_table(call.stage), key=lambda each: (each.alive, not each.npc))
    buttons = [Button(name_label(each), f"retire #{each.id}") for each in present[:MOST_NAMES]]
    if len(present) < len(call.stage.world.characters):
        buttons.append(Button("Вернуть убранных…", "return"))
    more = "Если нужного нет на кнопках, напишите имя в команде." * (len(present) > MOST_NAMES)
    question = Ask(lines("Кого убрать со стола?", more), keyboard(buttons))
    return question if buttons else Notice("Персонажей пока нет.")


@button_verb("return", gm=True)
def return_to_table(call: AnyCall) -> Result:
    words, everyone = call.words(), call.stage.world.characters.values()
    retired = [each for each in everyone if each.retired]
    if not retired:
        return Notice("Убранных персонажей нет.")
    named = take_targets(words, Cast(Named(each.id, each.name) for each in retired))
    named = named or [call.target(words, "Кого вернуть?", retired)]
    words.finish()
    return Together(tuple(map(rules.Return, named)))


@tell.register
def _(event: rules.CharacterRetired, stage: AnyStage) -> str:
    return dotted(f"🚪 {stage.title(event.character)}", "вне игры", event.reason)


@offer.register
def _(event: rules.CharacterRetired, stage: AnyStage) -> Iterable[Button]:
    yield return_button(event.character)
    if event.owner is not None:
        yield JOIN_AGAIN


@tell.register
def _(event: rules.CharacterReturned, stage: AnyStage) -> str:
    return dotted(f"👤 {stage.title(event.character)}", "снова в игре")


@tell.register
def _(event: rules.DeadlinesHalted, stage: AnyStage) -> str:
    return dotted(f"⏸ {stage.title(event.character)}", "сроки остановлены")


explain_with(
    {
        Retired: "{name} сейчас вне игры. Вернуть может мастер: /retire вернуть",
        rules.NotRetired: "{name} и так в игре.",
    }
)
