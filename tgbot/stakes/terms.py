"""The typed terms of a stake: its size, perks, maluses, modifiers and reason."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from domain.stakes.state import Campaign, Kind, Stake, Thresholds, Trait
from tgbot.game.call import Call
from tgbot.parsing import strays
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.leftovers import CLAUSE_END, Stray
from tgbot.parsing.slots import Slot, fill, keyword
from tgbot.parsing.spelling import Tier
from tgbot.parsing.targets import name_with_terms
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words
from tgbot.stakes.slips import Slip
from tgbot.stakes.thresholds import thresholds_text
from tgbot.stakes.vocabulary import STAKES, trait_names
from tgbot.stakes.wording import kind_word

_PLUS = re.compile(r"\+ ?(?=[^\W\d_]|«)(?!плюс|минус)")
_MINUS = re.compile(r"-(?=[^\W\d_]|«)")
_LATE_MODIFIER = strays.late(strays.SIGNED, "Модификатор")
_SIGNED_WORD = re.compile(r"(?<![^\s,(])[-+][^\W\d_]\w*")
MOST_TERMS = 20


class _Patterns:
    """Those that know a stake by its threshold."""

    def __init__(self, thresholds: Thresholds) -> None:
        self.stakes = dict(zip(thresholds, Stake, strict=True))
        numbers = "|".join(map(str, thresholds))
        word = (
            rf"(?:ставка )?(?P<stake>малая|большая|олл?[- ]?ин|ва[- ]?банк|all[- ]?in"
            rf"|(?:{numbers})\+|по[- ]крупному)(?: ставка)?"
        )
        self.threshold = re.compile(
            rf"(?:(?:на|сл|против) ?)?({numbers})(?:\+|(?![\w.,+]| +[^\W\d_]))"
        )
        self.second = re.compile(word + CLAUSE_END)
        self.late = Stray(
            re.compile(rf"(?<![^\s,(]){word}{CLAUSE_END}"), "Ставка", sure=lambda _: True
        )
        self.another = replace(self.late, holds=strays.is_set_off)

    def named(self, typed: str) -> Stake | None:
        return self.stakes[int(typed[:-1])] if typed[0].isdigit() else Words(typed).take(STAKES)


_patterns = lru_cache(maxsize=64)(_Patterns)


class Terms:
    """Reads the stake, perks, maluses and modifiers, in any order, and then the reason."""

    def __init__(self, call: Call[Campaign], words: Words) -> None:
        self._call, self._words = call, words
        self.word = Slot(STAKES)
        self.keyword = keyword("ставка")
        self._traits: list[Trait] = []
        self._hidden = False
        self._patterns = _patterns(call.stage.state.thresholds)

    def slip(self, characters: tuple[int, ...], *, for_others: bool = False) -> Slip:
        words, stage = self._words, self._call.stage
        self._traits = [trait for who in characters for trait in stage.state.sheet(who).traits]
        self._hidden = any(map(stage.veiled, characters))
        traits = Slot(self._take_trait, most=MOST_TERMS)
        threshold, die = Slot(self._take_threshold), Slot(Words.take_d100)
        modifiers = Slot(Words.take_modifier, most=MOST_TERMS)
        fill(words, self.word, self.keyword, die, modifiers, threshold, traits)
        stakes = {self.word.value, threshold.value} - {None}
        if stakes and (second := words.take_pattern(self._patterns.second)):
            stakes.add(self._patterns.named(second["stake"]))
        if words:
            self._take_late_traits(traits, modifiers)
            words.expect(_LATE_MODIFIER, self._patterns.another if stakes else self._patterns.late)
            if self._call.is_gm:
                cast = self._call.cast(guesses=False)
                words.expect(name_with_terms(cast, _opens_with_a_stake, self._call.verb))
        return Slip(
            characters,
            stakes.pop() if len(stakes) == 1 else None,  # Two that disagree are asked about.
            tuple(traits.values),
            self._without_retyped(modifiers, traits),
            words.rest().rstrip(" ,"),
            for_others,
            perks_chosen=bool(traits.values),
        )

    def _take_late_traits(self, traits: Slot[str], modifiers: Slot[int]) -> None:
        """«стреляю +Меткий». A GM's malus needs no sign; before another word a minus is a dash."""
        words, maluses = self._words, self._names(Kind.MALUS, guesses=False)
        for found in islice(_SIGNED_WORD.finditer(words.exposed, words.position), MOST_TERMS):
            ahead = words.ahead(found.start() + 1)
            if found[0][0] == "+" or ahead.peek(maluses):
                traits.values.append(self._need_trait(ahead))
                traits.spans.append(ahead.last)
                modifiers.read(ahead)
                words.cut_out(found.start(), ahead.position)
        while self._call.is_gm and (malus := words.take(maluses, anywhere=True)):
            traits.values.append(malus)
            traits.spans.append(words.last)

    def _without_retyped(self, modifiers: Slot[int], traits: Slot[str]) -> tuple[int, ...]:
        """In «+Силач +10» the number is the perk's own, if it is the same and stands beside it."""
        values = {trait.key: trait.value for trait in self._traits}
        typed = dict(zip(modifiers.spans, modifiers.values, strict=True))
        for key, named in zip(traits.values, traits.spans, strict=True):
            for span in sorted(typed, reverse=True):
                between = self._words.text[min(span.end, named.end) : max(span.start, named.start)]
                if typed[span] == values[key] and not span.explicit and not between.strip(" +()"):
                    del typed[span]
                    break
        return tuple(typed.values())

    def _take_threshold(self, words: Words) -> Stake | None:
        stakes = self._patterns.stakes
        if self.word.value:
            found = words.take_pattern(self._patterns.threshold)
            return found and stakes[int(found[1])]
        threshold = words.take_threshold()
        if threshold is None or threshold in stakes:
            return stakes.get(threshold or 0)
        raise Invalid(f"Ставки на {threshold} нет: {thresholds_text(self._call.stage.state)}.")

    def _take_trait(self, words: Words) -> str | None:
        if words.take_pattern(_PLUS) or words.take_keyword("перк", "малус"):
            return self._need_trait(words)
        guesses = words.take_pattern(_MINUS) is not None
        return words.take(self._names(Kind.PERK, Kind.MALUS, guesses=guesses))

    def _need_trait(self, words: Words) -> str:
        if key := words.take(self._names(Kind.PERK, Kind.MALUS, guesses=True)):
            return key
        typed = quote(words.next_word)
        if self._hidden:
            raise Invalid("Лист этого персонажа скрыт: назовите перк или малус в личном чате.")
        for kind in (Kind.SKILL, Kind.ABILITY):
            if words.peek(self._names(kind, guesses=False)):
                raise Invalid(f"{typed} — {kind_word(kind)}: даёт не плюс, а переброс при провале.")
        raise Invalid(f"На листе нет перка или малуса {typed}.")

    def _names(self, *kinds: Kind, guesses: bool) -> Vocabulary[str]:
        return trait_names(tuple(each for each in self._traits if each.kind in kinds), guesses)


def _opens_with_a_stake(words: Words) -> bool:
    found = STAKES.find(words.text, 0)
    return found is not None and found.tier is Tier.EXACT
