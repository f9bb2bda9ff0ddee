"""Whether a typed line comes to the same as the clean commands that it means."""

import json
import re
from dataclasses import fields, is_dataclass
from enum import Enum

from tests.corpus.tables import MEMBERS, Answer, Kind, game_of

_FREE_TEXT = {"reason", "title", "name", "note", "text"}
_DIFFERS_BY_ACTION = {"post", "number", "id"}


class Verdict(Enum):
    RIGHT = "right at first try"
    ASKED = "asked"
    REFUSED = "refused"
    SILENT = "silent"
    MISREAD = "misread"
    MISLABELLED = "its meaning does not run"


def read(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def judge(row):
    """The verdict, the bot's answer, and the answer to what was meant."""
    by, means = MEMBERS[row["by"]], row["means"]
    got = game_of(row["system"]).say(row["typed"], by)
    if means in ("ask", "silence"):
        wanted = Answer(Kind.ASKED if means == "ask" else Kind.SILENT)
        if got.kind is wanted.kind:
            return Verdict.RIGHT, got, wanted
        return Verdict.__members__.get(got.kind.name, Verdict.MISREAD), got, wanted
    game = game_of(row["system"])
    parts = [game.say(line, by) for line in means]
    wanted = next((part for part in parts if not part.events), None) or _joined(parts)
    if _meaning(got) == _meaning(wanted):
        return Verdict.RIGHT, got, wanted
    if got.kind is not Kind.DONE:
        return Verdict[got.kind.name], got, wanted
    return (Verdict.MISREAD if wanted.kind is Kind.DONE else Verdict.MISLABELLED), got, wanted


def _joined(parts):
    events = tuple(event for part in parts for event in part.events)
    return Answer(Kind.DONE, " ".join(part.text for part in parts), events, parts[0].secret)


def _meaning(answer):
    events = sorted(map(described, answer.events))
    return answer.kind, _plain(answer.text), answer.secret, events


def described(value, name=""):
    """An event as text, with free text taken up to case and punctuation."""
    if is_dataclass(value):
        parts = (
            f"{each.name}={described(getattr(value, each.name), each.name)}"
            for each in fields(value)
            if each.name not in _DIFFERS_BY_ACTION and getattr(value, each.name) != each.default
        )
        return f"{type(value).__name__}({' '.join(parts)})"
    if isinstance(value, tuple):
        each = [described(one, name) for one in value]
        return f"[{', '.join(sorted(each) if name in ('characters', 'terms') else each)}]"
    return _plain(value) if name in _FREE_TEXT and isinstance(value, str) else str(value)


def _plain(text):
    return " ".join(re.findall(r"\w+", text.lower().replace("ё", "е")))
