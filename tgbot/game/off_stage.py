"""Noticing that a GM's words name someone off stage. Nothing here may be shown in a group."""

import re
from collections.abc import Sequence

from domain.game.state import Character, name_key
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button
from tgbot.game.party import off_stage_mark
from tgbot.game.russian import listed
from tgbot.game.whom import references
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.leftovers import AND_THEN
from tgbot.parsing.names import Cast, Named
from tgbot.parsing.targets import sure_name, take_targets
from tgbot.parsing.text import fold
from tgbot.parsing.words import Words

_WORD = re.compile(r"#?\w+")


def named_in(call: AnyCall, text: str) -> list[Character]:
    """Those off stage whom the text names, by words that fit nobody on stage."""
    away = {each.id: each for each in call.off_stage}
    if not away:
        return []
    cast, folded = _cast({**call.stage.world.characters, **away}), fold(text)
    found: dict[int, Character] = {}
    end = 0
    for word in _WORD.finditer(folded):
        if word.start() >= end and (name := sure_name(cast, folded, word.start())):
            end = name.end
            if set(name.values) <= away.keys():
                found |= {id: away[id] for id in name.values}
    return list(found.values())


def to_bring_on(call: AnyCall) -> list[int]:
    """Those off stage whom the arguments of `/reveal` name."""
    away = {each.id: each for each in call.off_stage}
    names = {name_key(each.name) for each in call.off_stage}
    # A namesake on stage has nothing to reveal, unless its numbers are hidden.
    on_stage = call.stage.world.characters.items()
    rivals = {id: c for id, c in on_stage if c.hidden or name_key(c.name) not in names}
    words = Words(call.args)
    try:
        named = take_targets(words, _cast(rivals | away)) if away else []
    except (Ambiguous, Invalid):
        if call.private:
            raise
        return []
    return [] if words else [id for id in named if id in away]


def _cast(characters: dict[int, Character]) -> Cast:
    members = (Named(id, c.name, mark=off_stage_mark(c)) for id, c in characters.items())
    return Cast(members, guesses=False)


def ask_to_bring_on(characters: Sequence[Character], line: str) -> Ask:
    both = f"bringon {references(each.id for each in characters)}{AND_THEN}{line}"
    return Ask(
        f"🤫 {listed(each.name for each in characters)} — пока за кулисами, а эту команду увидят "
        "все. Вывести на сцену и выполнить её?",
        ((Button("Вывести и выполнить", both),),),
    )
