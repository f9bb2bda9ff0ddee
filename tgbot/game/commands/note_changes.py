"""Rewriting and deleting a note or a whisper, and taking that back."""

from collections.abc import Iterable

from domain.game import notebook as rules
from domain.game.notebook import NoteChange, NoteDeleted, NoteRewritten, author_of, note_of
from domain.game.refusals import NoSuchAction, NothingChanges
from eventstore import history
from eventstore.history import Found
from tgbot.game.call import AnyCall
from tgbot.game.cards import Button, Prompt, Result
from tgbot.game.commands.notes import new_post, quoted_with
from tgbot.game.russian import action_number, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, offer, tell
from tgbot.game.verbs import button_verb
from tgbot.markup import code, length

_NUMBER = r"(-?[0-9]{1,9})"
_LONGEST_TO_COPY = 3500  # A prompt has to be one message.
_NOTEBOOK = Button("Блокнот", "notes", debounced=True)


def may_change(call: AnyCall, found: Found) -> bool:
    return call.is_gm or author_of(found.action, call.stage.game) == call.member


async def _text_of(call: AnyCall, number: int) -> str:
    """Looked up for this chat's audience, so that in a group no secret is even confirmed."""
    found = await history.by_number(call.lookup.log, call.audience, number) if number else None
    if found is None:
        raise NoSuchAction(number)
    if not (note := note_of(found.standing.action)):
        raise rules.NotANote
    if not may_change(call, found):
        raise rules.NotYourNote
    return (await history.posts_of(call.lookup.log, found.standing.action)).get(note.post, "")


@button_verb("noterewrite")
async def rewrite(call: AnyCall) -> Result:
    digits, text = call.button_args(rf"{_NUMBER}(?:\s+(.*))?")
    number = int(digits)
    was = await _text_of(call, number)
    if not text:
        ask = f"Новый текст для {action_number(number)}. Прежний можно будет вернуть."
        sample = ("Сейчас так (нажмите, чтобы скопировать):", code(was))
        fits = 0 < length(was) <= _LONGEST_TO_COPY
        return Prompt(lines(ask, *sample * fits), f"noterewrite {number}")
    if text == was:
        raise NothingChanges
    post = new_post(call.member, text)
    return quoted_with(rules.RewriteNote(number, post.id), post)


@button_verb("notedelete")
async def delete(call: AnyCall) -> Result:
    number = int(*call.button_args(_NUMBER))
    await _text_of(call, number)
    return rules.DeleteNote(number)


@button_verb("noteback")
async def take_back(call: AnyCall) -> Result:
    number, post = call.button_args(rf"{_NUMBER}(?: (\S+))?")
    await _text_of(call, int(number))
    return rules.TakeBackChange(int(number), post)


def take_back_button(change: NoteChange) -> Button:
    if isinstance(change, NoteRewritten):
        return Button("Вернуть прежний текст", f"noteback {change.number} {change.post}")
    return Button("Вернуть", f"noteback {change.number}")


def _changed(change: NoteChange, of_whisper: str, of_note: str) -> str:
    number = action_number(change.number)
    return f"Шёпот {number} {of_whisper}" if change.is_whisper else f"Заметка {number} {of_note}"


@tell.register
def _(event: NoteRewritten, stage: AnyStage) -> str:
    return lines(f"✏️ {_changed(event, 'переписан', 'переписана')}", stage.posts.get(event.post, ""))


@tell.register
def _(event: NoteDeleted, stage: AnyStage) -> str:
    return f"🗑 {_changed(event, 'удалён', 'удалена')}"


@offer.register
def _(event: NoteChange, stage: AnyStage) -> Iterable[Button]:
    return (take_back_button(event), _NOTEBOOK)


explain_with(
    {
        rules.NotANote: "Переписать или удалить можно заметку или шёпот. Остальное отменяет /undo",
        rules.NotYourNote: "Чужую запись меняет только её автор или мастер.",
        rules.NoteIsDeleted: "Эта запись удалена. Вернуть её: /notes удалённые",
        rules.NoteIsRevealed: "Эта запись уже раскрыта всем. Меняйте открытую: /notes",
        rules.NoteChangedSince: "С тех пор запись уже вернули или изменили. Как она есть: /notes",
    }
)
