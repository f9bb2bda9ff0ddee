"""Saying that a scene's cast stood in for the whole table, and the way past it."""

from dataclasses import replace

from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Instead, Result
from tgbot.game.russian import lines
from tgbot.game.scene_text import only_the_cast
from tgbot.game.verbs import button_verb


def noting_scene(text: str, call: AnyCall) -> str:
    note = only_the_cast(call.named_scene.name) if call.named_scene else ""
    return text if note in text else lines(text, note)


def with_scene_named(result: Result, call: AnyCall) -> Result:
    """A menu of the cast alone says so, and offers everyone else."""
    if not call.narrowing.buttons or not isinstance(result, Ask):
        return result
    others = Button("Кто-то не из сцены…", f"wholetable {call.line}")
    return replace(
        result, text=noting_scene(result.text, call), options=(*result.options, (others,))
    )


@button_verb("wholetable")
def whole_table(call: AnyCall) -> Result:
    return Instead(call.args, whole_table=True)
