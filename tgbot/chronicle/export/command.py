"""`/export`: the game as a file, holding what the chat that it goes to may know."""

import asyncio
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tgbot.chronicle.export.formats import EXTENSIONS, Format
from tgbot.chronicle.export.part import NO_LOG_OF_A_PART, part_of, read_part
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.export.writers import write_export
from tgbot.chronicle.history.selection import SCENE, Selection, latest, periods_of
from tgbot.chronicle.logfile import Header
from tgbot.game.call import LARGEST_FETCHED, AnyCall
from tgbot.game.cards import Ask, Attachment, Button, Card, Job, Notice, Progress, Result, keyboard
from tgbot.game.party import game_title
from tgbot.game.russian import lines
from tgbot.game.stage import AnyStage
from tgbot.game.verbs import verb
from tgbot.markup import code
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded, quote
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

LARGEST_SENT = 50 * 1000**2  # Telegram takes no larger file from a bot.
LONG_LOG = 2000  # Events. A shorter one is written out before a card could say so.

_FORMATS = Vocabulary(
    {
        Format.HTML: ("html", "хроника", "летопись", "страница", "хтмл"),
        Format.BBCODE: ("bbcode", "bb code", "форум", "для форума", "ббкод", "текст", "txt"),
        Format.JSON: ("json", "jsonl", "журнал", "лог", "log", "джейсон", "жсон"),
    }
)
_LABELS = {
    Format.HTML: "📖 Хроника (HTML)",
    Format.BBCODE: "💬 Для форума (BBCode)",
    Format.JSON: "💾 Журнал (JSON)",
}
_CAPTIONS = {
    Format.HTML: "📖 Хроника игры {}. Откройте файл в браузере, интернет не нужен.",
    Format.BBCODE: "💬 Игра {} в разметке BBCode, для форума.",
    Format.JSON: "💾 Журнал игры {}",
}


@verb(
    "export экспорт выгрузить",
    summary="Хроника или журнал файлом",
    help="html — хроника для чтения, bbcode — текст для форума, json — журнал для проверки и "
    "переноса. Хронику и текст можно взять за одну сцену, главу или сессию: "
    "«/export html сцена Двор». В группе файл без тайн; "
    "полный мастер получит в личном чате со мной.",
    examples=("/export html", "/export bbcode", "/export json", "/export html сессия 1"),
)
async def export(call: AnyCall) -> Result:
    log, stage = call.lookup.log, call.stage
    format, chosen = _read(call.args, stage)
    if format is None:
        return _menu(stage, chosen)
    if format is Format.JSON and chosen.line:
        return Notice(NO_LOG_OF_A_PART)
    head, chat = await log.head(), call.lookup.record.chat_id
    source = Source(log, stage.presenter, head, stage.viewer, call.now, chat)
    progress = Progress("Выгрузка игры")
    source = replace(
        source, part=part_of(chosen, stage), progress=lambda seq: progress(seq, head.seq)
    )
    is_long = head.seq > LONG_LOG
    return Job(partial(_write, call, source, format), progress=progress if is_long else None)


def _read(args: str, stage: AnyStage) -> tuple[Format | None, Selection]:
    """The format stands first or last."""
    words = Words(args.lstrip(".-"))
    if format := words.take(_FORMATS):
        try:
            return format, read_part(words.text[words.position :].strip(), stage)
        except Ambiguous as doubt:
            options = ((label, f"{format} {rest}") for label, rest in doubt.options)
            raise Ambiguous(doubt.question, options) from None
    try:
        return None, read_part(args, stage)
    except Invalid:
        before, _, last = args.rpartition(" ")
        if not before:
            raise Invalid(f"Не знаю формата {quote(args)}. Есть html, bbcode и json.") from None
        if len(found := _FORMATS.match(last)) != 1:
            raise
        raise Reworded(f"{found[0]} {before.removesuffix(' в')}") from None


def _menu(stage: AnyStage, chosen: Selection) -> Ask:
    formats = (each for each in _LABELS if each is not Format.JSON or not chosen.line)
    rows = keyboard((Button(_LABELS[e], f"export {e} {chosen.line}") for e in formats), 1)
    if chosen.line:
        return Ask(f"В каком виде выгрузить часть игры: {chosen.title(stage)}?", rows)
    parts = [each.names[0] for each in periods_of(stage.presenter) if latest(stage, each) > 1]
    parts += [SCENE] * bool(stage.world.scenes)
    buttons = (Button(f"{each.capitalize()}…", f"export {each}") for each in parts)
    return Ask("В каком виде выгрузить игру?", rows + keyboard(buttons))


async def _write(call: AnyCall, source: Source, format: Format, path: Path) -> Result:
    name = _file_name(call, source, format)
    with path.open("wb") as out:
        header = await write_export(replace(source, scratch=path.parent), format, out)
        size = out.tell()
    if size > LARGEST_SENT:
        if await asyncio.to_thread(_zip, path, name) > LARGEST_SENT:
            way_out = code(f"sotka export {source.log.game_id} --format {format}")
            return Notice(
                "Файл даже в архиве больше 50 МБ, и Telegram его не примет. "
                f"Владелец бота выгрузит его командой {way_out}"
            )
        name += ".zip"
    caption = lines(
        _CAPTIONS[format].format(game_title(call.stage)),
        f"Только {source.part.title}." if source.part else "",
        _about_log(header, size) if header else "",
        _about_portraits(call, format),
        _about_secrets(call, format),
    )
    return Card(caption, attachment=Attachment(name, str(path)))


def _file_name(call: AnyCall, source: Source, format: Format) -> str:
    title = "-".join(re.findall(r"[^\W_]+", source.title))[:40] or "sotka"
    return f"{title}-{call.stage.local(call.now):%Y-%m-%d}.{EXTENSIONS[format]}"


def _zip(path: Path, name: str) -> int:
    """Put an archive in the file's place, and give its size."""
    packed = path.with_suffix(".zip")
    try:
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            archive.write(path, name)
        return packed.replace(path).stat().st_size
    finally:
        packed.unlink(missing_ok=True)


def _about_log(header: Header, size: int) -> str:
    how = f"владелец бота, {code('sotka import')}" if size > LARGEST_FETCHED else "/import"
    return lines(
        f"Событий: {header.count}",
        f"Последний хеш: {code(header.last_hash)}",
        f"Проверить: {code('sotka verify')}. Перенести в другой чат: {how}",
    )


def _about_portraits(call: AnyCall, format: Format) -> str:
    has_any = any(each.portrait for each in call.stage.world.characters.values())
    left_out = has_any and format is not Format.HTML
    return "Портретов в этом файле нет: они есть в хронике, /export html" * left_out


def _about_secrets(call: AnyCall, format: Format) -> str:
    if call.stage.viewer.gm:
        return "🤫 Внутри все тайны игры: не пересылайте файл игрокам."
    if call.private and format is not Format.JSON:
        return "🤫 Внутри есть и ваши тайны. Файл для всех даст /export в группе."
    return "Тайн в файле нет. Полную версию мастер получит командой /export в личном чате со мной."
