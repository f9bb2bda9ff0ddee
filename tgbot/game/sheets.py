"""`/char` and `/npc`, for any system that says how its sheets are read and written."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from domain.game.characters import Role
from domain.game.turn import Command
from domain.game.value import Value
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Card, Performance, Prompt, Result
from tgbot.game.newcomers import checked_name, first_step, npc_names, npc_role
from tgbot.game.russian import lines
from tgbot.game.verbs import Verb, verb
from tgbot.parsing.errors import Invalid, quote

D = TypeVar("D")  # A system's draft: the fields of a sheet that were given.

_MOST_UNREAD = 15


@dataclass
class Pasted(Generic[D]):
    name: str
    draft: D
    unread: list[str] = field(default_factory=list)


class SheetForm(Value, Generic[D]):
    read: Callable[[AnyCall, bool], Pasted[D]]  # The flag: the text has to hold a name.
    blank: D
    write: Callable[[tuple[str, ...], D, Role], Command]
    edit: Callable[[int, D], Command]
    hint: str  # What a sheet may hold, for one whose lines were not understood.

    def noting_unread(self, command: Command, pasted: Pasted[D]) -> Result:
        """The command, and a word on each line of the sheet that it leaves out."""
        if not pasted.unread:
            return command
        shown = [f"• {quote(text)}" for text in pasted.unread[:_MOST_UNREAD]]
        more = len(pasted.unread) - len(shown)
        text = lines(
            "⚠️ Не понимаю, на лист не попало:", *shown, f"• и ещё {more}" * (more > 0), self.hint
        )
        if not pasted.name and pasted.draft == self.blank:
            raise Invalid(text)
        return Performance(command, (Card(text),))


def char_verb(
    form: SheetForm[D], editor: Callable[[AnyCall, int], Ask], help: str, examples: tuple[str, ...]
) -> Verb:
    """`editor` is the menu that changes a character's sheet by buttons."""

    def char(call: AnyCall) -> Result:
        if not call.args:
            return editor(call, call.own.id) if call.own and not call.is_gm else first_step(call)
        known = (call.is_gm and call.replied_character) or call.own
        pasted = form.read(call, known is None)
        if call.own and call.stage.world.named(pasted.name) is call.own:
            known, pasted = call.own, replace(pasted, name="")
        if known and not pasted.name:
            return form.noting_unread(form.edit(known.id, pasted.draft), pasted)
        command = form.write((checked_name(pasted.name),), pasted.draft, Role.PLAYER)
        return form.noting_unread(command, pasted)

    names = ("char", "персонаж", "перс", "чар")
    return Verb(char, names, "Создать или изменить персонажа", help, examples, everyday=True)


def npc_verb(form: SheetForm[D], one: str, several: str) -> Verb:
    """`one` and `several` are examples of the arguments."""

    @verb(
        "npc нпс нпц непись",
        summary="Создать персонажа мастера",
        help="Лист пишется так же, как в /char; «x3» после имени создаёт троих одинаковых. Если "
        "создать НПС в личном чате со мной, игроки увидят только кубик и исход, но не числа.",
        examples=(f"/npc {one}", f"/npc {several}"),
        gm=True,
    )
    def npc(call: AnyCall) -> Result:
        if not call.args:
            return Prompt(f"Как зовут персонажа? Нескольких сразу: «{several}».", "npc")
        pasted = form.read(call, True)
        command = form.write(npc_names(call, pasted.name), pasted.draft, npc_role(call))
        return form.noting_unread(command, pasted)

    return npc
