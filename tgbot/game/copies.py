"""«/npc Шнырь как Кабан», and the button that does the same."""

import re
from typing import NamedTuple

from domain.game.copies import CopySheet
from tgbot.game.call import CONFIRMED, AnyCall
from tgbot.game.cards import Instead, Prompt, Result
from tgbot.game.newcomers import npc_names, npc_role
from tgbot.game.verbs import button_verb
from tgbot.parsing.errors import Ambiguous, quote

_LIKENESS = re.compile(
    r"(?P<name>[^,:\n]+?),? +(?:[-–—] +)?(?:так(?:ой|ая|ие) же,? +)?"
    r"(?:как у|как и|как|копия|по образцу) +(?P<model>[^,\n]+)(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)


class Likeness(NamedTuple):
    command: CopySheet
    form: str  # The copy's name, and whatever is to differ from the model.


def read_likeness(call: AnyCall) -> Likeness | None:
    found = _LIKENESS.fullmatch(call.args)
    if found is None or call.stage.world.named(call.args.partition(",")[0]):
        return None
    models = call.cast().match(found["model"])
    if len(models) == 1:
        command = CopySheet(npc_names(call, found["name"]), models[0], npc_role(call))
        return Likeness(command, found["name"] + found["rest"])
    among = [call.stage.world.characters[id] for id in models] or None
    unknown = f"Не знаю персонажа {quote(found['model'])}. " * (not models)
    doubt = call.which_character(
        f"{unknown}Чей лист скопировать?", among, f"{found['name']} как {{}}{found['rest']}"
    )
    options = doubt.options if isinstance(doubt, Ambiguous) else ()
    question = doubt.question if isinstance(doubt, Ambiguous) else unknown
    raise Ambiguous(question, (*options, ("Это всё имя", f"{CONFIRMED} {call.args}")))


@button_verb("copysheet", gm=True)
def copy_sheet(call: AnyCall) -> Result:
    reference, name = call.button_args(r"(#[0-9]+)\s*(.*)")
    model = call.stage.world.characters[call.words(reference).need_name(call.cast())]
    if model.off_stage and not call.secret:
        return Instead(call.line, secret=True)
    if not name:
        question = f"{model.name}: как назвать копию? Нескольких сразу: «Имя x3»."
        return Prompt(question, f"copysheet {reference}")
    return CopySheet(npc_names(call, " ".join(name.split())), model.id, npc_role(call))
