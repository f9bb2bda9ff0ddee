"""«Врач», «Укрыть», «Выпустить» and «Отпустить» on cards that outlive their occasion."""

import re
from collections.abc import Callable
from dataclasses import replace

from domain.prison.cold import Shelter
from domain.prison.health import CallDoctor
from domain.prison.holds import LetGo
from domain.prison.offences import ReleaseFromCell
from domain.prison.relief import AsOffered, PlightIsNew, Relief
from domain.prison.state import Prison
from tgbot.game.call import Call
from tgbot.game.cards import Button, Result
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with
from tgbot.game.verbs import button_verb

_RELIEFS: dict[str, Callable[[int], Relief]] = {
    "doctor": lambda who: CallDoctor((who,)),
    "shelter": lambda who: Shelter((who,)),
    "release": ReleaseFromCell,
    "letgo": LetGo,
}
_VERB = re.compile("|".join(_RELIEFS))


def until_it_recurs(stage: Stage[Prison], button: Button) -> Button:
    """The button, made to go stale once the character is in the same plight anew."""
    return replace(button, line=f"offered {stage.ledger.public_actions} {button.line}")


@button_verb("offered")
def offered(call: Call[Prison]) -> Result:
    """`offered NUMBER VERB #CHARACTER`."""
    words = call.words()
    after, verb = words.take_reference(), words.take_pattern(_VERB)
    if after is None or verb is None:
        raise PlightIsNew
    return AsOffered(after, _RELIEFS[verb[0]](words.need_name(call.cast())))


explain_with(
    {PlightIsNew: "Эта кнопка устарела: она про прошлый раз. Нажмите ту, что ниже в чате."}
)
