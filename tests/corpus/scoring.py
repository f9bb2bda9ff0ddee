"""Whether a typed line comes to the same as the clean commands that it means."""

import json
import re
from dataclasses import fields, is_dataclass, replace
from enum import Enum

from tests.corpus.tables import MEMBERS, Answer, Kind, game_of, joined

_FREE_TEXT = {"reason", "title", "name", "note", "text"}
_DIFFERS_BY_ACTION = {"post", "number", "id"}


class Verdict(Enum):
    RIGHT = "right at first try"
    ASKED = "asked"
    REFUSED = "refused"
    SILENT = "silent"
    MISREAD = "misread"
    UNJUDGED = "the right command, whose words need a database to be judged"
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
    wanted = joined([game.say(line, by) for line in means])
    if _meaning(got) == _meaning(wanted):
        return Verdict.RIGHT, got, wanted
    if got.kind is wanted.kind is Kind.STORED and got.text.split()[0] == wanted.text.split()[0]:
        return Verdict.UNJUDGED, got, wanted
    if got.kind not in (Kind.DONE, Kind.STORED):
        return Verdict[got.kind.name], got, wanted
    return (
        (Verdict.MISREAD if wanted.kind in (Kind.DONE, Kind.STORED) else Verdict.MISLABELLED),
        got,
        wanted,
    )


def _meaning(answer):
    events = sorted(described(one) for event in answer.events for one in _apart(event))
    return answer.kind, _plain(answer.text), answer.secret, events


def _apart(value):
    """One event for several characters says the same as one for each."""
    if hasattr(value, "request") and is_dataclass(value.request):
        return [replace(value, request=one) for one in _apart(value.request)]
    characters = getattr(value, "characters", ())
    return [replace(value, characters=(one,)) for one in characters] or [value]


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
