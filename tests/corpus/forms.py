"""Scores the reading of pasted forms: `python -m tests.corpus.forms FILE`.

The forms are model-written, not real players'. A line of the file has the `system`, what was
`typed` after `/char`, and what it `means`. For «Тюрячка» that is `name`, `caste` and `stats`; for
«Ставки», `name`, `class`, `level`, `skills`, `abilities`, `perks`, `maluses`, `vitality` and
`sanity`. `kept` lists phrases that the description must hold.

A form is `misread` if a value is wrong, or is lost with no word of it. If all that is missing
stands in lines that the card warns of, it is `named`.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from domain.stakes.state import Gauge, Kind
from tgbot.game.newcomers import checked_name
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.text import fold, stem
from tgbot.prison import pasted as prison
from tgbot.prison.vocabulary import CASTES, STATS
from tgbot.stakes import pasted as stakes

VERDICTS = ("right", "named", "asked", "refused", "misread")
_LISTS = {
    "skills": Kind.SKILL,
    "abilities": Kind.ABILITY,
    "perks": Kind.PERK,
    "maluses": Kind.MALUS,
}


def cases_in(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines() if line.strip()]


def pasted_in(system, typed):
    return (prison if system == "prison" else stakes).read_sheet(typed)


def reading(system, typed):
    """The sheet in the corpus's terms, and the lines that would be kept as its description."""
    pasted = pasted_in(system, typed)
    sheet = (_prison_sheet if system == "prison" else _stakes_sheet)(pasted.draft)
    return {"name": checked_name(pasted.name), **sheet}, pasted.description + pasted.unread


def _prison_sheet(entries):
    stats = {STATS.title(stat): value for stat, value in entries.stats.items()}
    return {"caste": entries.caste and CASTES.title(entries.caste), "stats": stats}


def _stakes_sheet(draft):
    lists = {
        key: {each.name: each.value for each in draft.traits if each.kind is kind}
        for key, kind in _LISTS.items()
    }
    tracks = {str(g): (t := draft.tracks.get(g)) and [t.current, t.greatest] for g in Gauge}
    return {"class": draft.class_name, "level": draft.level, **lists, **tracks}


def _comparable(key, value):
    """Only a name's case matters, and a value that is left out is its default."""
    if key == "level":
        return value or 1
    if isinstance(value, list) and key in _LISTS:
        value = dict.fromkeys(value, 0)
    if isinstance(value, dict):
        return {
            fold(name): number or 0 for name, number in value.items() if number or key in _LISTS
        }
    return fold(value) if key == "class" and value else value or None


def judged(case):
    """The verdict, and what was wrong."""
    try:
        sheet, description = reading(case["system"], case["typed"])
    except Ambiguous as doubt:
        return "asked", doubt.question
    except Invalid as error:
        return "refused", error.reason
    means, kept = case["means"], fold(" ".join(description))
    differing = [
        key
        for key, value in sheet.items()
        if (_comparable(key, value) or None) != (_comparable(key, means.get(key)) or None)
    ]
    lost = [f"lost {phrase!r}" for phrase in means.get("kept", ()) if fold(phrase) not in kept]
    if not differing and not lost:
        return "right", ""
    warned = warned_of(case["system"], case["typed"])
    is_named = all(_is_named(key, sheet[key], means.get(key), warned) for key in differing)
    faults = [f"{key}: {sheet[key]!r}, not {means.get(key)!r}" for key in differing] + lost
    why = f"{'; '.join(faults)}; kept {description}; warned of {warned}"
    return "named" if is_named and not lost else "misread", why


def warned_of(system, typed):
    pasted = pasted_in(system, typed)
    return pasted.unread + pasted.doubted


def _is_named(key, got, meant, warned):
    """Whether nothing wrong was set, and each thing left out shows in a line warned of."""
    text = fold(" ".join(warned))
    if isinstance(got, dict):
        got, meant = _comparable(key, got), _comparable(key, meant or {})
        missing = [name if key in _LISTS else abs(meant[name]) for name in meant.keys() - got]
        return got.items() <= meant.items() and all(str(each) in text for each in missing)
    shown = meant[0] if isinstance(meant, list) else meant
    return not got and stem(str(shown)) in text


def main(path):
    counts = Counter()
    for number, case in enumerate(cases_in(path), 1):
        verdict, why = judged(case)
        counts[verdict] += 1
        if why:
            print(f"--- {number}, {case['system']}: {verdict}: {why}\n{case['typed']}\n")
    print(", ".join(f"{verdict} {counts[verdict]}" for verdict in VERDICTS))


if __name__ == "__main__":
    main(sys.argv[1])
