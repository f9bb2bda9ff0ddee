"""`/stake`, `/roll` and `/check`: from typed words to a slip."""

import re
from dataclasses import replace

from domain.game import limits
from domain.game.requests import AlreadyAnswered, NotRequested
from domain.stakes.betting import MalusIsTheGms
from domain.stakes.state import Campaign, Kind, Stake, Trait
from tgbot.game.call import Call
from tgbot.game.cards import Result
from tgbot.game.commands.dice import free_dice
from tgbot.game.request_cards import answering
from tgbot.game.telling import explain_with
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.slots import Slot, fill, fill_one
from tgbot.parsing.text import DASHES
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words
from tgbot.stakes.callers import require_control, whom
from tgbot.stakes.slips import Slip, next_step, stake_label
from tgbot.stakes.vocabulary import STAKES, trait_names
from tgbot.stakes.wording import kind_word

_BY_THRESHOLD = {stake.threshold: stake for stake in Stake}
_THRESHOLD = re.compile(r"(?:(?:на|сл|против) ?)?([468]0)(?:\+|(?![\w.,+]| +[^\W\d_]))")
_PLUS = re.compile(r"\+ ?(?=[^\W\d_]|«)(?!плюс|минус)")
_MINUS = re.compile(r"-(?=[^\W\d_]|«)")
# Terms that stand after the reason has begun.
_LATE_TRAIT = re.compile(r"(?<!\S)\+(?=[^\W\d_])")
_LATE_MODIFIER = re.compile(rf"(?<!\S)[+{DASHES}][0-9]+$")
_LATE_STAKE = re.compile(
    r"[ ,]+(?:ставка )?(малая|большая|олл?.?ин|ва.?банк|all.?in|[468]0\+)(?: ставка)?[.!]*$",
    re.IGNORECASE,
)
_MOST_TERMS = 20


class _Terms:
    """Reads the stake, perks, maluses and modifiers, in any order, and then the reason."""

    def __init__(self, call: Call[Campaign], words: Words) -> None:
        self._call, self._words = call, words
        self.word = Slot(STAKES)
        self.keyword = Slot(lambda words: words.take_keyword("ставка"))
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
        while for_others and (malus := words.take(maluses, anywhere=True)):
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
        options = ((stake_label(stake), STAKES.title(stake)) for stake in Stake)
        raise words.ask(f"Ставки на {threshold} не бывает. Какую взять?", options)

    def _take_trait(self, words: Words) -> str | None:
        if words.take_pattern(_PLUS):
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
            named = STAKES.match(typed)[:1] or (_BY_THRESHOLD.get(int(typed[:2])),)
            if slip.stake is None or found.start() == 0:
                stake = named[0] if slip.stake in (None, named[0]) else None
                slip, reason = replace(slip, stake=stake), reason[: max(found.start() - 1, 0)]
        while found := _LATE_MODIFIER.search(reason) or _LATE_TRAIT.search(reason):
            late = Words(reason[found.start() :])
            if (modifier := late.take_modifier()) is not None:
                slip = replace(slip, modifiers=(modifier, *slip.modifiers))
            else:
                slip = replace(slip, traits=(*slip.traits, self._need_late_trait(late)))
            reason = f"{reason[: found.start()].rstrip(' ,')} {late.rest(limits.REASON)}".strip()
        return replace(slip, reason=reason)

    def _need_late_trait(self, late: Words) -> str:
        late.take_sign()
        try:
            return self._need_trait(late)
        except Ambiguous:
            raise Invalid("Под это название подходит несколько черт: напишите точнее.") from None


@verb(
    "stake",
    "ставка",
    "ставлю",
    summary="Сделать ставку",
    help="Малая выигрывает на 40+, большая — на 60+, олл-ин — на 80+. После ставки можно назвать "
    "перк и написать, что делает персонаж. При провале под карточкой появятся перебросы.",
    examples=("/stake большая срезаю кошель", "/stake малая +Меткий стреляю", "/ставка олл-ин"),
    everyday=True,
)
def stake(call: Call[Campaign]) -> Result:
    return _stake(call)


def _stake(call: Call[Campaign]) -> Result:
    words = call.words()
    terms, who = _Terms(call, words), Slot(call.cast(guesses=call.is_gm and not call.own))
    fill(words, terms.keyword)
    fill_one(words, terms.word, who)
    if call.is_gm and not call.own and not call.replied_character:
        fill(words, terms.word, terms.keyword, who)
    character = call.actor(who.value)
    require_control(call, character)
    return next_step(call, terms.slip((character,)))


@verb(
    "roll",
    "бросок",
    "r",
    summary="Ставка или свободные кубики",
    help="То же, что /stake. Если написать кубики, бот просто бросит их, без ставки и исхода.",
    examples=("/roll большая срезаю кошель", "/roll 2d6+1", "/roll к100"),
)
def roll(call: Call[Campaign]) -> Result:
    return free_dice(call, call.args) or _stake(call)


@verb(
    "check",
    "проверка",
    summary="Назначить ставку",
    help="Ставку мастера игрок не меняет: ему остаётся отметить перки и нажать «Бросить». "
    "Чтобы сработал малус, назовите его.",
    examples=("/check Берта олл-ин держит мост", "/check все малая", "/check Рик большая -10"),
    gm=True,
    everyday=True,
)
def check(call: Call[Campaign]) -> Result:
    words = call.words()
    terms = _Terms(call, words)
    if not words.peek(call.cast(guesses=False)):
        fill(words, terms.word, terms.keyword)
    characters = whom(call, words, "Кому назначить ставку?")
    return next_step(call, terms.slip(characters, for_others=True))


@button_verb("answer")
def answer(call: Call[Campaign]) -> Result:
    request, character = answering(call, call.words())
    require_control(call, character)
    if character not in request.awaited:
        raise (AlreadyAnswered if character in request.answers else NotRequested)(character)
    asked = request.roll
    slip = Slip((character,), Stake(asked.trait), reason=asked.reason, request=request.id)
    return next_step(call, slip)


explain_with({MalusIsTheGms: "Малус вводит в игру мастер. Сделайте ставку без него."})
