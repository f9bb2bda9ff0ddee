"""Reading an exported log, which is trusted in nothing until it has been checked."""

import codecs
import json
import re
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import count, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from domain.game import limits
from domain.game.events import Action, Event
from domain.game.fold import corrected_by
from domain.game.lifecycle import GameStarted
from domain.game.posts import PostEvent, PostRecorded
from domain.game.system import Systems
from eventstore.codec import Stored, codec_for
from eventstore.errors import UnknownEvent
from eventstore.log import Entry
from eventstore.people import Post
from tgbot.chronicle.logfile import FORMAT, VERSION, Header, Line, Record, checksum, compact, link
from tgbot.parsing.errors import quote
from tgbot.parsing.text import clean, has_unsafe

M = TypeVar("M", bound=BaseModel)

# Each is far above anything that the bot writes.
_LONGEST_LINE = 2**20
_LONGEST_TEXT = 2 * limits.NOTE
_LARGEST_ACTION = 10_000
_MOST_BLANK_LINES = 1000
_DEEPEST = 64

_TOO_DEEP = "слишком глубокая вложенность"
_NOT_A_LOG = "это не журнал игры. Нужен файл, который даёт /export json"
_OTHER_FILES = {
    r"PK\x03\x04": "это ZIP-архив. Распакуйте его: журнал внутри",
    r'\x1f\udc8b|\{"format": "sotka-backup"': "это сжатый файл или резервная копия, а не журнал "
    "игры. Копию загружает sotka restore",
    r"(?i)<!doctype html|\[b\]": "это хроника для чтения. Журнал даёт /export json",
}
_UNDECODED = re.compile("[\udc80-\udcff]")
_OF_THE_ACTION = attrgetter("at", "number", "by", "scene", "confidant")


class BadLog(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"Строка {line}: {cause}.")


class Read(NamedTuple):
    """An action from a file."""

    entry: Entry
    lines: tuple[int, ...]  # Where each of its events stands in the file.
    posts: tuple[Post, ...]
    stored: tuple[Stored, ...]


class _Checked(NamedTuple):
    place: int
    line: Line
    event: Event
    stored: Stored


class LogFile:
    """Making one checks the header. The rest is checked as `actions` goes through it."""

    def __init__(self, path: Path, systems: Systems) -> None:
        self._path = path
        place, record = next(self._records(), (1, None))
        if record is None:
            raise BadLog(place, "файл пуст")
        self.header = _header(place, record)
        if self.header.system not in systems:
            raise BadLog(place, f"система {_shown(self.header.system)} этому боту незнакома")
        self.system = systems[self.header.system]

    def actions(self) -> Iterator[Read]:
        """Only its end shows that the file is whole."""
        last = {False: 0, True: 0}  # The latest public and secret numbers.
        for seq, group in groupby(self._events(), key=lambda each: each.line.action):
            own = list(islice(group, _LARGEST_ACTION + 1))
            place, action = own[0].place, _action(seq, own)
            if any(not 0 < abs(each) <= last[each < 0] for each in corrected_by([action])):
                raise BadLog(place, "отменено действие, которого ещё не было")
            if action.number:
                if abs(action.number) <= last[action.secret]:
                    raise BadLog(place, "номера действий идут не по порядку")
                last[action.secret] = abs(action.number)
            posts = (
                Post(event.post, line.post.author, 0, line.post.text)
                for _, line, event, _ in own
                if line.post and isinstance(event, PostEvent)
            )
            places, _, _, stored = zip(*own, strict=True)
            yield Read(Entry(seq, action), places, tuple(posts), stored)

    def _events(self) -> Iterator[_Checked]:
        header, records, previous, seq = self.header, self._records(), "", 0
        place, _ = next(records)
        for seq, (place, record) in enumerate(records, start=1):
            if seq > header.count:
                raise BadLog(place, f"лишняя строка: по заголовку событий всего {header.count}")
            if record.get("seq") != seq:
                cause = f"здесь должно быть событие {seq}: строка удалена, добавлена или изменена"
                raise BadLog(place, cause)
            stated = record.pop("hash", None)
            _require_plain_text(place, record)
            previous = link(previous, record)
            if stated != previous:
                raise BadLog(place, "хеш не сходится: строка изменена")
            yield self._checked(place, _parsed(Line, place, record))
        if seq < header.count or not seq:
            raise BadLog(place + 1, f"файл обрезан: событий в нём {seq} из {header.count}")
        if previous != header.last_hash:
            raise BadLog(place, "последний хеш не тот, что в заголовке: журнал изменён")

    def _checked(self, place: int, line: Line) -> _Checked:
        stored = Stored(line.type, line.version, compact(line.data))
        try:
            event = codec_for(self.system).load_event(*stored)
        except UnknownEvent:
            cause = "оно испорчено или записано более новой версией Сотки"
            raise BadLog(place, f"событие {_shown(line.type)} не читается: {cause}") from None
        started = event.system if isinstance(event, GameStarted) else None
        if started != (self.system.key if line.seq == 1 else None):
            raise BadLog(place, "игра должна начинаться один раз, в первом событии журнала")
        return _Checked(place, line, event, stored)

    def _records(self) -> Iterator[tuple[int, Record]]:
        with self._path.open("rb") as raw:
            # PowerShell's `>` writes UTF-16.
            wide = raw.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            spelling = ("utf-16", "replace") if wide else ("utf-8-sig", "surrogateescape")
            with TextIOWrapper(raw, *spelling) as file:
                filled = 0
                for place in count(1):
                    if not (text := file.readline(_LONGEST_LINE)):
                        return
                    if not text.isspace():
                        yield place, _record(place, text, first=not filled)
                        filled = place
                    elif place - filled > _MOST_BLANK_LINES:
                        raise BadLog(place, f"больше {_MOST_BLANK_LINES} пустых строк подряд")


def _record(place: int, text: str, *, first: bool) -> Record:
    try:
        record = json.loads(text)
    except RecursionError:
        record = _TOO_DEEP
    except ValueError:
        record = None
    if first and FORMAT not in text:
        causes = (cause for sign, cause in _OTHER_FILES.items() if re.match(sign, text))
        raise BadLog(place, next(causes, _NOT_A_LOG))
    if len(text) == _LONGEST_LINE:
        raise BadLog(place, "строка длиннее миллиона знаков")
    if record is _TOO_DEEP:
        raise BadLog(place, _TOO_DEEP)
    if record is None and not text.endswith("\n"):
        raise BadLog(place, "файл обрезан посреди строки")
    if _UNDECODED.search(text):
        raise BadLog(place, "файл не в кодировке UTF-8. Возьмите исходный или сохраните в UTF-8")
    if not isinstance(record, dict):
        raise BadLog(place, "строка испорчена: это не объект JSON")
    return record


def _header(place: int, record: Record) -> Header:
    if record.get("format") != FORMAT:
        raise BadLog(place, _NOT_A_LOG)
    if isinstance(version := record.get("version"), int) and version > VERSION:
        raise BadLog(place, "журнал записан более новой версией Сотки. Обновите бота")
    stated = record.pop("checksum", None)
    _require_plain_text(place, record)
    if stated != checksum(record) or version != VERSION:
        raise BadLog(place, "контрольная сумма не сходится: заголовок изменён")
    return _parsed(Header, place, record)


def _parsed(model: type[M], place: int, record: Record) -> M:
    try:
        return model.model_validate(record)
    except ValidationError as error:
        field = _shown(str(error.errors()[0]["loc"][0]))
        raise BadLog(place, f"поле {field} пропущено, лишнее или неверно заполнено") from None


def _action(seq: int, own: list[_Checked]) -> Action:
    place, first, *_ = own[0]
    if len(own) > _LARGEST_ACTION:
        raise BadLog(place, f"в одном действии больше {_LARGEST_ACTION} событий")
    for each in own:
        if seq != first.seq or _OF_THE_ACTION(each.line) != _OF_THE_ACTION(first):
            raise BadLog(each.place, "событие не сходится со своим действием")
    events = tuple(each.event for each in own)
    return Action(first.number, first.at, first.by, first.scene, events, first.confidant)


def _require_plain_text(place: int, record: Record) -> None:
    """Typed text is cleaned before it is stored, and cards rely on that."""
    texts: list[str] = []
    level: list[Any] = [record]
    for _ in range(_DEEPEST):
        deeper: list[Any] = []
        for value in level:
            if isinstance(value, str):
                texts.append(value)
            elif isinstance(value, dict):
                texts += value
                deeper += value.values()
            elif isinstance(value, list):
                deeper += value
        level = deeper
    if level:
        raise BadLog(place, _TOO_DEEP)
    if has_unsafe("".join(texts)):
        raise BadLog(place, "в тексте есть управляющие или служебные символы")
    longest = limits.POST if record.get("type") == PostRecorded.__name__ else _LONGEST_TEXT
    if max(map(len, texts), default=0) > longest:
        raise BadLog(place, f"текст длиннее {longest} знаков")


def _shown(text: str) -> str:
    return quote(clean(text))
