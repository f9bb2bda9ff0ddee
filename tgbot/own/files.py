"""Rules that come with a command: as a file, or as its text."""

import asyncio
import re
from collections.abc import Callable

from domain.own.rulebook import limits
from domain.own.rulebook.model import Rulebook
from tgbot.game.call import AnyCall, Upload
from tgbot.game.cards import Card, Job, Notice, Result
from tgbot.game.russian import lines
from tgbot.markup import bold
from tgbot.own.reading.book import read_rulebook
from tgbot.own.reading.faults import Faulty
from tgbot.own.reading.text import TOO_LARGE

_MOST_FAULTS = 30
_OPENS_A_FILE = re.compile(r"#|```|~~~|---|\W?(?:свои )?[^\s:]++ *+:", re.IGNORECASE)
_ROLLS = re.compile(r"^\W*броски\W*:", re.IGNORECASE | re.MULTILINE)
_PHOTO = "photo.jpg"


def _upload(call: AnyCall) -> Upload | None:
    uploads = (each for each in (call.upload, call.reply.upload) if each)
    return next((each for each in uploads if each.name != _PHOTO), None)


def split(call: AnyCall) -> tuple[str, str]:
    """The command's own words, and the text of the rules. The line break between may be lost."""
    first, _, below = call.args.partition("\n")
    if _OPENS_A_FILE.match(first) and (below or _ROLLS.match(first)):
        return "", call.args
    if ":" in below:
        return first, below
    return call.args, call.reply.text if _ROLLS.search(call.reply.text) else ""


def brings_rules(call: AnyCall) -> bool:
    return bool(split(call)[1] or _upload(call))


def with_rules(call: AnyCall, then: Callable[[Rulebook], Result]) -> Result:
    """What they lead to, or all their faults."""
    text, upload = split(call)[1], _upload(call)
    if text:
        return reading(call, text, then)
    assert upload
    if upload.size > limits.BYTES:
        return Notice(TOO_LARGE)
    return Job(lambda path: _read(call, path.read_bytes(), then), upload.file_id)


def reading(call: AnyCall, text: str, then: Callable[[Rulebook], Result]) -> Job:
    return Job(lambda _: _read(call, text, then))


async def _read(call: AnyCall, file: bytes | str, then: Callable[[Rulebook], Result]) -> Result:
    try:
        rules = await asyncio.to_thread(read_rulebook, file)
    except Faulty as faulty:
        head = bold("В правилах есть ошибки. Поправьте и пришлите заново")
        # A pop-up has no room for them.
        return (Card if call.pressed else Notice)(lines(head, faulty.report(_MOST_FAULTS)))
    return then(rules)
