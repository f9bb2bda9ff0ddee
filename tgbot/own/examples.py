"""The help's examples, in the words of one game's rules."""

import re
from dataclasses import replace

from domain.own.rulebook.model import MODIFIER, Rulebook
from domain.own.rulebook.rolls import reads
from tgbot.game.verbs import Verb
from tgbot.own.attempts import needs_stat

_SAMPLES = re.compile(
    r"(?P<word>внимательность|воля|здоровье|ужас)(?P<value> [0-9]+)?|(?<=[а-я]) [-+]10\b"
)
_FREE = ("ловкость", "сила")


def with_examples(verb: Verb, rules: Rulebook) -> Verb:
    """One that the rules have no words for is left out."""
    usual, *others = rules.rolls
    stats = [each.name for each in rules.stats] or [*_FREE] * rules.free_stats
    values = {each.name: each.value for each in rules.stats if each.value.isdigit()}
    writes = verb.name in ("char", "npc")
    if not writes and not needs_stat(usual):
        stats = [usual.name]
    words = {
        "внимательность": stats[:1],
        "воля": stats[1:2],
        "здоровье": [each.name for each in rules.tracks[:1]],
        "ужас": [each.name for each in others[:1]],
    }

    def in_its_words(found: re.Match[str]) -> str:
        if not found["word"]:
            return found[0][:-1] * (MODIFIER in reads(usual))
        (name,) = words[found["word"]]
        return name.lower() + f" {values.get(name, 2)}" * bool(found["value"])

    fitting = (
        each
        for each in verb.examples
        if all(words[m["word"]] for m in _SAMPLES.finditer(each) if m["word"])
    )
    examples = tuple(_SAMPLES.sub(in_its_words, each) for each in fitting)
    return replace(verb, examples=examples or (f"/{verb.name}",) * bool(verb.examples))
