"""The typed terms of a stake: its size, perks, maluses, modifiers and reason."""

import re
from dataclasses import replace

from domain.game import limits
from domain.stakes.state import Campaign, Kind, Stake, Trait
from tgbot.game.call import Call
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.slots import Slot, fill, keyword
from tgbot.parsing.text import DASHES
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words
from tgbot.stakes.slips import Slip
from tgbot.stakes.vocabulary import STAKES, trait_names
from tgbot.stakes.wording import kind_word

_BY_THRESHOLD = {stake.threshold: stake for stake in Stake}
_THRESHOLD = re.compile(r"(?:(?:на|сл|против) ?)?([468]0)(?:\+|(?![\w.,+]| +[^\W\d_]))")
_PLUS = re.compile(r"\+ ?(?=[^\W\d_]|«)(?!плюс|минус)")
_MINUS = re.compile(r"-(?=[^\W\d_]|«)")
# Terms that stand after the reason has begun.
_LATE_TRAIT = re.compile(r"(?<!\S)\+(?=[^\W\d_])")
_LATE_MINUS = re.compile(rf"(?<!\S)[{DASHES}](?=[^\W\d_])")
_LATE_MODIFIER = re.compile(rf"(?<!\S)[{DASHES}+][0-9]+$")
_LATE_STAKE = re.compile(
    r"[ ,]+(?:ставка )?"
    r"(малая|большая|олл?[- ]?ин|ва[- ]?банк|all[- ]?in|[468]0\+)(?: ставка)?[.!]*$",
    re.IGNORECASE,
)
_MOST_TERMS = 20


class Terms:
    """Reads the stake, perks, maluses and modifiers, in any order, and then the reason."""

    def __init__(self, call: Call[Campaign], words: Words) -> None:
        self._call, self._words = call, words
        self.word = Slot(STAKES)
        self.keyword = keyword("ставка")
        self._traits: list[Trait] = []
        self._hidden = False

    def slip(self, characters: tuple[int, ...], *, for_others: bool = False) -> Slip:
        words, stage = self._words, self._call.stage
        self._traits = [trait for who in characters for trait in stage.state.sheet(who).traits]
        self._hidden = any(map(stage.veiled, characters))
        traits = Slot(self._take_trait, most=_MOST_TERMS)
        threshold, modifiers = (
            Slot(self._take_threshold),
            Slot(Words.take_modifier, most=_MOST_TERMS),
        )
        fill(words, self.word, self.keyword, modifiers, threshold, traits)
        maluses = self._names(Kind.MALUS, guesses=False)
        while self._call.is_gm and (malus := words.take(maluses, anywhere=True)):
            traits.values.append(malus)
        stakes = {self.word.value, threshold.value} - {None}
        slip = Slip(
            characters,
            stakes.pop() if len(stakes) == 1 else None,  # Two that disagree are asked about.
            tuple(traits.values),
            tuple(modifiers.values),
            words.rest(),
            for_others,
        )
        slip = self._with_late_terms(slip)
        return replace(slip, perks_chosen=bool(slip.traits))

    def _take_threshold(self, words: Words) -> Stake | None:
        if self.word.value:
            found = words.take_pattern(_THRESHOLD)
            return found and _BY_THRESHOLD[int(found[1])]
        threshold = words.take_threshold()
        if threshold is None or threshold in _BY_THRESHOLD:
            return _BY_THRESHOLD.get(threshold or 0)
        raise Invalid(f"Ставки на {threshold} нет: малая — 40+, большая — 60+, олл-ин — 80+.")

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

    def _with_late_terms(self, slip: Slip) -> Slip:
        """«стреляю +Меткий», «стреляю +10», «срезаю кошель, большая»."""
        reason = slip.reason.rstrip(" ,")
        if found := _LATE_STAKE.search(f" {reason}"):
            typed = found[1]
            named = (
                _BY_THRESHOLD[int(typed[:2])] if typed[0].isdigit() else Words(typed).take(STAKES)
            )
            if slip.stake is None or found.start() == 0:
                stake = named if slip.stake in (None, named) else None
                slip, reason = replace(slip, stake=stake), reason[: max(found.start() - 1, 0)]
        reason = _LATE_MINUS.sub(self._as_plus, reason)
        while found := _LATE_MODIFIER.search(reason) or _LATE_TRAIT.search(reason):
            late = Words(reason[found.start() :])
            if (modifier := late.take_modifier()) is not None:
                slip = replace(slip, modifiers=(*slip.modifiers, modifier))
            else:
                slip = replace(slip, traits=(*slip.traits, self._need_late_trait(late)))
            reason = f"{reason[: found.start()].rstrip(' ,')} {late.rest(limits.REASON)}".strip()
        return replace(slip, reason=reason)

    def _as_plus(self, minus: re.Match[str]) -> str:
        """Before a malus's name a minus is its sign; before any other word, only a dash."""
        after = Words(minus.string[minus.end() :])
        return "+" if after.peek(self._names(Kind.MALUS, guesses=False)) else minus[0]

    def _need_late_trait(self, late: Words) -> str:
        late.take_sign()
        try:
            return self._need_trait(late)
        except Ambiguous:
            raise Invalid("Под это название подходит несколько черт: напишите точнее.") from None
