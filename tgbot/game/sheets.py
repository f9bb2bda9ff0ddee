"""`/char` and `/npc`, for any system that says how its sheets are read and written."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, TypeVar

from domain.game.characters import Role
from domain.game.state import Character
from domain.game.turn import Command
from domain.game.value import Value
from domain.game.writing import ChangedByGm, SheetDraft, SubmitForm
from tgbot.game.call import CONFIRMED, AnyCall
from tgbot.game.cards import (
    Ask,
    Button,
    Card,
    Instead,
    Performance,
    Prompt,
    Result,
    ask_before_showing,
    keyboard,
)
from tgbot.game.copies import Likeness, read_likeness
from tgbot.game.descriptions import description_of, description_post, require_unveiled
from tgbot.game.glossary import Glossary
from tgbot.game.newcomers import (
    bent_name,
    checked_name,
    first_step,
    npc_names,
    npc_role,
    order_in_a_name,
)
from tgbot.game.party import sheet_body
from tgbot.game.russian import lines
from tgbot.game.telling import explain, tell
from tgbot.game.verbs import Verb, button_verb, verb
from tgbot.markup import plain
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.forms.form import Form
from tgbot.parsing.forms.naming import Naming

D = TypeVar("D", bound=SheetDraft)  # A system's draft: the fields of a sheet that were given.

_MOST_QUOTED = 15
_READ_AT_ONCE = 400
_AS_NEW = "заново"
_THINGS = "Вещи: "
_PICTURE_UNUSED = Card(
    "Вложение я не сохранил. Если это портрет, ответьте на него командой /bio с именем персонажа."
)


@dataclass
class Pasted(Generic[D]):
    name: str
    draft: D
    unread: list[str] = field(default_factory=list)
    description: list[str] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)  # What its sender cannot set with a form.
    whole: bool = False
    doubted: list[str] = field(default_factory=list)  # Description that looks like a fact.

    @classmethod
    def of(cls, form: Form, draft: D) -> "Pasted[D]":
        return cls(
            form.name, draft, form.unread, form.description, form.printed, form.whole, form.doubted
        )


class SheetForm(Value, Generic[D]):
    read: Callable[[str, Naming, bool, Glossary], Pasted[D]]  # The flag: a GM wrote it.
    blank: D
    write: Callable[[tuple[str, ...], D, Role], Command]
    edit: Callable[[int, D], Command]
    hint: str  # What a sheet may hold, for one whose lines were not understood.

    async def pasted(self, call: AnyCall, text: str, naming: Naming) -> Pasted[D]:
        """A long form is read on a thread, so that other chats do not wait for it."""
        read = partial(self.read, text, naming, call.is_gm, call.stage.glossary)
        return read() if len(text) <= _READ_AT_ONCE else await asyncio.to_thread(read)

    def noting_unread(self, command: Command, pasted: Pasted[D]) -> Result:
        warning = self.unread_warning(pasted)
        return Performance(command, (Card(warning),)) if warning else command

    def unread_warning(self, pasted: Pasted[D]) -> str:
        """For a copy or the answer to a prompt, which have no description."""
        unread = pasted.unread + pasted.description
        return self.warning(replace(pasted, unread=unread, description=[], doubted=[]), [])

    def warning(self, pasted: Pasted[D], left_out: list[str]) -> str:
        text = lines(
            _warning("Не понимаю, на лист не попало", pasted.unread, self.hint),
            _warning("Похоже на часть листа, но попало только в описание", pasted.doubted),
            _warning("Это меняют по ходу игры, на лист не попало", left_out),
        )
        if text and not (pasted.name or pasted.description) and pasted.draft == self.blank:
            raise Invalid(text)
        return text


class _Submission(Value, Generic[D]):
    """A form on its way to a sheet: that of `known`, or new ones."""

    call: AnyCall
    form: SheetForm[D]
    pasted: Pasted[D]
    names: tuple[str, ...]
    known: Character | None
    role: Role = Role.PLAYER
    instead_of: int | None = None

    async def result(self) -> Result:
        call, known = self.call, self.known
        has_numbers = self.pasted.draft != self.form.blank
        if (
            known
            and known.npc
            and not known.hidden
            and has_numbers
            and call.private
            and call.is_gm
            and not call.agreed
        ):
            return ask_before_showing(f"{known.name} — открытый НПС: новые числа", call.line)
        if known and self._description:
            require_unveiled(call, known.id)
            if known.description:
                return await self._after_earlier(known)
        return self._performance(self._description, self._description)

    @property
    def _description(self) -> list[str]:
        """In a form of many lines, one that was not understood is worth keeping too."""
        return self.pasted.description + self.pasted.unread * ("\n" in self.call.args)

    async def _after_earlier(self, known: Character) -> Result:
        """A whole form's description replaces the earlier one, and a few lines add to it."""
        earlier = (await description_of(self.call, known)).splitlines()
        added = [line for line in self._description if line not in set(earlier)]
        if self.pasted.whole and earlier != self._description:
            return self._performance(self._description, self._description)
        return self._performance(earlier + added if added else [], added, extends=True)

    def _performance(
        self, description: list[str], news: list[str], extends: bool = False
    ) -> Result:
        call, pasted, known = self.call, self.pasted, self.known
        # A line that was not understood may be one of those that would seem to be gone.
        draft = replace(pasted.draft, whole=bool(known and pasted.whole and not pasted.unread))
        if known and not pasted.name:
            command = self.form.edit(known.id, draft)
        else:
            command = self.form.write(self.names, draft, self.role)
        things, left_out = self._printed()
        posts = [
            description_post(call.member, lines(*description)) for _ in self.names if description
        ]
        if posts or things or self.instead_of:
            ids = tuple(post.id for post in posts)
            command = SubmitForm(self.names, command, ids, extends, things, self.instead_of)
        then = _remarks(call, self.form.warning(pasted, left_out))
        if not posts and not then:
            return command
        quotes = {post.id: ", ".join(_quoted(news, bullet="")) for post in posts[:1]}
        return Performance(command, then, tuple(posts), quotes=quotes)

    def _printed(self) -> tuple[tuple[str, ...], list[str]]:
        """Of the lines that only play changes: a new character's things, and what is left out."""
        as_it_is = set(map(plain, sheet_body(self.call.stage, self.known.id))) if self.known else ()
        news = [line for line in self.pasted.printed if line not in as_it_is]
        things, left_out = list[str](), list[str]()
        for line in (line for line in news if not line.endswith(": 0")):
            if line.startswith(_THINGS) and not self.known:
                each = re.split(r", (?![^()]*\))", line.removeprefix(_THINGS))
                things += (thing for thing in each if "🤫" not in thing)
                left_out += (thing for thing in each if "🤫" in thing)
            else:
                left_out.append(line)
        return tuple(things), left_out


def _warning(heading: str, texts: list[str], hint: str = "") -> str:
    return lines(f"⚠️ {heading}:", *_quoted(texts), hint) if texts else ""


def _quoted(texts: list[str], bullet: str = "• ") -> list[str]:
    more = len(texts) - _MOST_QUOTED
    shown = [*map(quote, texts[:_MOST_QUOTED]), *[f"и ещё {more}"] * (more > 0)]
    return [bullet + each for each in shown]


def _answer_and_text(call: AnyCall) -> tuple[str, str]:
    """A button that answers one of our questions puts a word before the form."""
    answer, _, text = call.args.partition(" ")
    return (answer, text) if call.pressed and answer in (CONFIRMED, _AS_NEW) else ("", call.args)


def char_verb(
    form: SheetForm[D], editor: Callable[[AnyCall, int], Ask], help: str, examples: tuple[str, ...]
) -> Verb:
    """`editor` is the menu that changes a character's sheet by buttons."""

    async def char(call: AnyCall) -> Result:
        if not call.args:
            return editor(call, call.own.id) if call.own and not call.is_gm else first_step(call)
        answer, text = _answer_and_text(call)
        if not answer and (doubt := order_in_a_name(call)):
            return doubt
        own = call.own
        known = (call.is_gm and call.replied_character) or own
        pasted = await form.pasted(call, text, Naming.OPTIONAL if known else Naming.NEEDED)
        if call.is_gm and not answer and (doubt := bent_name(call, pasted.name, text)):
            return doubt
        world = call.stage.world
        namesake = world.named(pasted.name) or world.named(pasted.name, off_stage=True)
        if namesake and (namesake.off_stage or namesake in call.all_own):
            known, pasted = namesake, replace(pasted, name="")
        if known and not pasted.name:
            return await _Submission(call, form, pasted, (known.name,), known).result()
        submission = _Submission(call, form, pasted, (checked_name(pasted.name),), namesake)
        may_replace = len(call.all_own) == world.seats == 1
        if namesake or not own or call.is_gm or own.has_rolled or not may_replace:
            return await submission.result()
        if answer == _AS_NEW:
            return await replace(submission, instead_of=own.id).result()
        if not answer and (pasted.draft != form.blank or pasted.description):
            return _rename_or_replace(own, pasted.name, text)
        return await replace(submission, known=own).result()

    names = ("char", "персонаж", "перс", "чар")
    return Verb(
        char, names, "Создать или изменить персонажа", help, examples, everyday=True, literal=True
    )


def _rename_or_replace(own: Character, name: str, text: str) -> Ask:
    options = (
        Button("Переименовать", f"char {CONFIRMED} {text}"),
        Button("Новый персонаж", f"char {_AS_NEW} {text}"),
    )
    question = lines(
        f"У вас уже есть персонаж: {own.name}. {quote(name)} — это новое имя или новый персонаж?",
        f"Если новый, {own.name} останется без игрока.",
    )
    return Ask(question, keyboard(options))


def npc_verb(form: SheetForm[D], one: str, several: str) -> Verb:
    """`one` and `several` are examples of the arguments."""

    @verb(
        "npc нпс нпц непись",
        summary="Создать персонажа мастера",
        help="Лист пишется так же, как в /char; «x3» после имени или «3» перед ним создаёт троих "
        "одинаковых. Если создать НПС в личном чате со мной, игроки увидят только кубик и исход, "
        "но не числа и не описание, а о созданном через /secret npc не узнают до /reveal. "
        "«/npc Шнырь как Кабан» копирует лист и оружие.",
        examples=(f"/npc {one}", f"/npc {several}"),
        gm=True,
    )
    async def npc(call: AnyCall) -> Result:
        if not call.args:
            return Prompt(f"Как зовут персонажа? Нескольких сразу: «{several}».", "npc")
        answer, text = _answer_and_text(call)
        if not answer and (doubt := order_in_a_name(call)):
            return doubt
        if not answer and (likeness := read_likeness(call)):
            return await _copy(call, form, likeness)
        pasted = await form.pasted(call, text, Naming.NEEDED)
        names, world = npc_names(call, pasted.name), call.stage.world
        if names == (pasted.name,) and not answer and (doubt := bent_name(call, names[0], text)):
            return doubt
        known = world.named(names[0], off_stage=call.secret)
        is_prepared = names == (pasted.name,) and world.named(pasted.name, off_stage=True)
        if is_prepared and not call.secret and not (known and known.npc):
            return Instead(call.line, secret=True)
        return await _Submission(call, form, pasted, names, known, npc_role(call)).result()

    return npc


async def _copy(call: AnyCall, form: SheetForm[D], likeness: Likeness) -> Result:
    command, pasted = likeness.command, await form.pasted(call, likeness.form, Naming.NEEDED)
    if call.stage.world.characters[command.model].off_stage and not call.secret:
        return Instead(call.line, secret=True)
    changes = form.write(command.names, pasted.draft, command.role)
    copied = replace(command, changes=changes)
    then = _remarks(call, form.unread_warning(pasted))
    return Performance(copied, then) if then else copied


def _remarks(call: AnyCall, warning: str) -> tuple[Card, ...]:
    return (Card(warning),) * bool(warning) + (_PICTURE_UNUSED,) * bool(call.upload)


def with_draft(command: Command, **changes: Any) -> Command:
    """The command that writes a sheet, with these fields of its draft changed."""
    if isinstance(command, SubmitForm):
        return replace(command, sheet=with_draft(command.sheet, **changes))
    drafts = {name: each for name, each in vars(command).items() if isinstance(each, SheetDraft)}
    return replace(command, **{name: replace(each, **changes) for name, each in drafts.items()})


@explain.register
def _(refusal: ChangedByGm, call: AnyCall) -> str | Ask:
    changes = (tell(event, call.stage) for event in refusal.changes[:_MOST_QUOTED])
    text = lines("Это уже менял мастер, и поправить может только он:", *changes)
    if not refusal.has_more:
        return text
    return Ask(text, ((Button("Записать остальное", f"sparegms {call.line}"),),))


@button_verb("sparegms")
def spare_gms(call: AnyCall) -> Result:
    return Instead(call.args, amend=lambda command: with_draft(command, spares_gms=True))
