"""Several names in one command: lists, «кроме», and a name that is part of the story instead."""

import re
from collections.abc import Callable, Collection
from itertools import islice

from tgbot.parsing.cursor import Span
from tgbot.parsing.declension import is_in_dictionary
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded, quote
from tgbot.parsing.leftovers import AS_REASON, CLAUSE_END, Stray, with_reason
from tgbot.parsing.names import Cast
from tgbot.parsing.phrases import Match, split_words
from tgbot.parsing.speech import is_a, is_verb, word_after
from tgbot.parsing.spelling import FILLERS, Tier
from tgbot.parsing.strays import ONE_AT_A_TIME
from tgbot.parsing.text import fold
from tgbot.parsing.words import Words

_EXCEPT = re.compile(
    r"(?:[(,] ?)?\b(?:кроме|за исключением|исключая|(?P<weak>без|но не|но без)) ++(?=[^\s\"])"
)
_NOT_A_LIST = re.compile(r"[\s,]*(?:за|у|от|для|по|на|ко?|во?|против)\s")
_INSTRUMENTAL = ("ом", "ем", "ым", "им")
_EVERY = re.compile(r"(?:все[мх]?|об[ае]|об[ое]и[мх]|дв(?:у|ои)[мх]|тр(?:е|ои)[мх])(?= )")
_COUNT = re.compile(r"(?:[2-9]|два|двое|три|трое)(?= )")
_COUNTS = {"об": 2, "дв": 2, "тр": 3, **{str(count): count for count in range(2, 10)}}
_STRANGER = re.compile(rf" +и +(?P<name>[А-ЯЁ]\w++)(?: [-+=]?[0-9]|{CLAUSE_END})")
_LONE_CAPITAL = re.compile(r",? +(?P<name>[А-ЯЁ][а-яё]++)(?: [-+=]?[0-9]|[.!]?$)")
_TOGETHER = {"вдвоем": 2, "оба": 2, "втроем": 3, "вчетвером": 4, "толпой": 0, "вместе": 0}
_PLAYERS = re.compile(r"(?:игрок|персонаж|перс|геро)(?:и|ы|ам|ям|ов|ей|ев)(?!\w)")
_PLURAL = ("и", "ы", "ам", "ям", "ов")
_AND = re.compile(r"[+&]|\bи\b")
_OBJECT = re.compile(r"(?: +[а-я-]+){1,4}?(?P<towards> +(?:во?|на|по|ко?|со?))? +")
_BYSTANDER = re.compile(r"\b(?:за|у|от|для|из|около|возле|мимо|перед|при) +$")
_ALONE = re.compile(rf"(?: тоже| также)?{CLAUSE_END}")
_WORD_START = re.compile(r"(?<![^\s,;])[\w#@]")
# These only repeat the command, and make no reason.
_PLAIN_DEEDS = frozenset({"бьет", "атакует", "нападает", "ударил", "ударила", "влияет"})
_FARTHEST_OBJECT = 4
_MOST_EXCEPTIONS = 5


def sure_name(cast: Cast, folded: str, start: int) -> Match[int] | None:
    """A name in any case, but no prefix or typo of one: inside prose those are other words."""
    found = cast.find(folded, start)
    return found if found and found.tier <= Tier.PART else None


def is_nominative(cast: Cast, id: int, folded: str) -> bool:
    """Whether the name was typed as it stands on the sheet, whole or in part."""
    name = fold(cast.title(id))
    return all(word in name for word in split_words(folded))


def is_a_bystander(folded: str, start: int) -> bool:
    """The name that would start here follows «от», «за» or the like."""
    return _BYSTANDER.search(folded, max(0, start - 8), start) is not None


def take_namesakes(words: Words, cast: Cast, *, counted: bool = False) -> tuple[int, ...]:
    """«вертухаи» or «обоим вертухаям» for Вертухай-А and Вертухай-Б.

    «2 вертухая» too if they may be `counted`, where a number cannot be an amount.
    """
    trial = words.ahead(words.position)
    every = trial.take_pattern(_EVERY) or (trial.take_pattern(_COUNT) if counted else None)
    found = trial.peek(cast)
    if not found or len(found.values) < 2 or found.tier > Tier.PART:
        return ()
    if not every and not cast.is_plural(found, words.exposed[: found.end].split()[-1]):
        return ()
    group = cast.living_among(found.values)
    if every and _COUNTS.get(every[0][:2], len(group)) != len(group):
        raise Invalid(f"С таким именем персонажей {len(group)}: назовите нужных по одному.")
    words.skip_to(found.end)
    return group


def take_all_players(words: Words, cast: Cast) -> bool:
    """«все», «всем игрокам» or a bare «кроме Лома», but not «все вертухаи»."""
    trial = words.ahead(words.position)
    if not trial.take_everyone():
        return not words.position and words.text.lower().startswith("кроме ")
    if take_namesakes(words.ahead(words.position), cast):
        return False
    words.take_everyone()
    group = word_after(words.exposed, words.position)
    if not words.take_pattern(_PLAYERS) and _names_a_group(group):
        typed = words.text[words.last.start : words.last.end]
        raise words.ask(
            f"«Все» — это персонажи игроков. Если {quote(group)} — не они, назовите их по именам.",
            [("Все игроки", f"{typed} игроки")],
        )
    return True


def _names_a_group(word: str) -> bool:
    return word == "нпс" or (word.endswith(_PLURAL) and is_a(word, "NOUN", "anim"))


def take_exceptions(words: Words, cast: Cast, among: Collection[int]) -> list[int]:
    """Those left out by «кроме Лома и Щегла», here or further on."""
    left_out: list[int] = []
    for found in islice(_EXCEPT.finditer(words.exposed, words.position), _MOST_EXCEPTIONS):
        at_once = not words.exposed[words.position : found.start()].strip()
        ahead = words.ahead(found.end())
        near, is_capital = cast.find(words.exposed, found.end()), words.text[found.end()].isupper()
        mistyped = near and not is_in_dictionary(words.exposed[found.end() : near.end])
        meant_as_one = not found["weak"] and (at_once or is_capital or mistyped)
        if not (meant_as_one or sure_name(cast, words.exposed, found.end())):
            continue
        if found["weak"] and not at_once and words.text[found.end()].islower():
            continue  # «без лома»
        left_out.append(ahead.need_name(cast))
        while (more := ahead.peek(cast)) and more.tier <= Tier.PART and more.values[0] in among:
            left_out.append(ahead.need_name(cast))
        end = ahead.position + words.exposed.startswith(")", ahead.position)
        words.cut_out(found.start(), end)
    return left_out


def take_targets(words: Words, cast: Cast) -> list[int]:
    """Like `Words.take_names`, but in «Лом Кабан ударил» it asks about Кабан."""
    ids: list[int] = []
    spans: list[Span] = []
    while not ids or _goes_on(words, cast, ids[-1]):
        # After a number, «2 вертухаям» may be a count.
        if (ids or not words.position) and (several := take_namesakes(words, cast)):
            ids += several
        elif (found := words.take(cast)) is not None:
            ids.append(found)
        else:
            break
        spans.append(words.last)
    if ids and (stranger := _STRANGER.match(words.text, words.position)):
        raise Invalid(f"Не знаю персонажа {quote(stranger['name'])}.")
    _doubt_doers(words, spans)
    doubt_last_name(words, cast, ids, spans)
    return list(dict.fromkeys(ids))


def _doubt_doers(words: Words, spans: list[Span]) -> None:
    """In «Лом Кабан и Громов избили» all but the first may be those who did it."""
    if len(spans) < 3:
        return
    folded, first, second = words.exposed, spans[0], spans[1]
    following = word_after(folded, spans[-1].end)
    together = _TOGETHER.get(following, len(spans)) != len(spans)
    is_one_list = _AND.search(folded, first.end, second.start) or folded[second.start] in "#@"
    if not is_one_list and (together or is_a(following, "VERB", "plur", "tran")):
        head, others = words.text[: first.end], words.text[second.start :]
        raise Ambiguous(
            f"{quote(words.text[second.start : spans[-1].end])} — тоже цели или часть пояснения?",
            [("Тоже цели", f"{head} и {others}"), (AS_REASON, with_reason(head, others))],
        )


def doubt_stranger(words: Words) -> None:
    """The «Вася» of «Лом Вася»: a name that nobody has, with no story around it."""
    found = _LONE_CAPITAL.match(words.text, words.position)
    if found and words.last.end and may_be_a_name(fold(found["name"])):
        raise Ambiguous(
            f"Не знаю персонажа {quote(found['name'])}. Или это пояснение?",
            [(AS_REASON, words.leftover().as_reason)],
        )


def may_be_a_name(word: str) -> bool:
    return word not in FILLERS and (not is_in_dictionary(word) or is_a(word, "NOUN", "anim"))


def doubt_last_name(words: Words, cast: Cast, ids: list[int], spans: list[Span]) -> None:
    """The last of the names just read may be the first word of the reason."""
    if len(spans) > 1 and len(set(ids)) > 1 and _may_be_the_doer(words, cast, ids, spans):
        head, last = words.text[: spans[-2].end], words.text[spans[-1].start : spans[-1].end]
        tail = words.text[spans[-1].end :]
        raise Ambiguous(
            f"{quote(last)} — тоже цель или часть пояснения?",
            [("Тоже цель", f"{head} и {last}{tail}"), (AS_REASON, with_reason(head, last + tail))],
        )


def _goes_on(words: Words, cast: Cast, last: int) -> bool:
    found = None if _NOT_A_LIST.match(words.exposed, words.position) else words.peek(cast)
    if found is None or (found.values == (last,) and word_after(words.exposed, found.end)):
        return False  # «Лом лом соскочил»
    *gap, typed = words.text[words.position : found.end].split()
    if found.tier is Tier.PREFIX and typed.islower() and is_in_dictionary(fold(typed)):
        return False  # «гром» is not Громов.
    declined = not is_nominative(cast, found.values[0], fold(typed))
    return bool(gap) or not (declined and fold(typed).endswith(_INSTRUMENTAL))


def _may_be_the_doer(words: Words, cast: Cast, ids: list[int], spans: list[Span]) -> bool:
    folded, last = words.exposed, spans[-1]
    gap, typed = folded[spans[-2].end : last.start], words.text[last.start : last.end]
    following = word_after(folded, last.end)
    if (
        _AND.search(gap)
        or typed[0] in "#@"
        or words.text[spans[0].start] in "#@"
        or is_a(following, "VERB", "plur")
    ):
        return False
    if is_verb(following):
        return True
    if gap.strip():
        return False
    if typed.islower() and words.text[spans[0].start].isupper() and is_in_dictionary(fold(typed)):
        return True  # «Кабан лом»
    with_what = is_a(following, "NOUN", "ablt")
    first_is_plain = _is_nominative(words, cast, ids[0], spans[0])
    return with_what or first_is_plain != _is_nominative(words, cast, ids[-1], last)


def _is_nominative(words: Words, cast: Cast, id: int, span: Span) -> bool:
    typed = words.exposed[span.start : span.end].strip()
    return typed[0] in "#@" or is_nominative(cast, id, typed)


def doer_and_object(words: Words, cast: Cast) -> tuple[str, str, str, str] | None:
    """«Громов стреляет в Кабана в упор» as the doer, the object, the deed and the rest."""
    ahead, folded = words.ahead(words.position), words.exposed
    first = ahead.peek(cast)
    if not first or first.tier > Tier.PART or len(first.values) > 1:
        return None
    doer_span = Span(words.position, first.end)
    starts = [each.start() for each in _WORD_START.finditer(folded, first.end, first.end + 80)]
    for start in starts[: _FARTHEST_OBJECT + 2]:
        if not (second := sure_name(cast, folded, start)):
            continue
        deed = _OBJECT.fullmatch(folded, first.end, start)
        if not deed or _BYSTANDER.search(deed[0]) or not any(map(_tells_how, deed[0].split())):
            return None
        end = deed.start("towards") if deed["towards"] else start
        names = [words.text[doer_span.start : first.end].strip(), words.text[start : second.end]]
        if not _is_nominative(words, cast, first.values[0], doer_span):
            if not _is_nominative(words, cast, second.values[0], Span(start, second.end)):
                return None
            names.reverse()  # «Кабана бьёт Громов»
        return names[0], names[1], words.text[first.end : end].strip(), words.text[second.end :]
    return None


def _tells_how(word: str) -> bool:
    """«бьёт» or «ножом»."""
    return is_verb(word) or is_a(word, "NOUN", "ablt", "inan")


def put_names_first(words: Words, cast: Cast, *, has_terms: bool = True) -> None:
    """For a command of one who acts and a target, either side of a verb. The verb is the reason."""
    if found := doer_and_object(words, cast):
        doer, target, deed, rest = found
        deed = "" if fold(deed) in _PLAIN_DEEDS else deed
        tail = f"{rest} {deed}" if has_terms else f" {deed}{rest}"
        raise Reworded(f"{words.text[: words.position]} {doer} {target}{tail}".strip())


def doubt_the_doer(words: Words, cast: Cast) -> None:
    """In «/wound Кабан бьёт Лома» the one named first is hardly the one who is hurt."""
    found = doer_and_object(words, cast)
    if found is None:
        return
    doer, target, deed, rest = found
    typed, head = words.text[words.position :].strip(), words.text[: words.position]
    first, second = (words.ahead(words.text.index(name)).need_name(cast) for name in (doer, target))
    if typed.startswith(doer) and not is_nominative(cast, second, fold(target)):
        options = [
            (cast.title(second)[:30], f"{head} #{second}{rest} {doer} {deed}".strip()),
            (cast.title(first)[:30], with_reason(f"{head} #{first}", typed[len(doer) :].strip())),
        ]
        raise Ambiguous(f"{quote(typed)}: к кому это относится?", options)


def lone_name(cast: Cast, meaning: str = "") -> Stray:
    """The «Кабан» of «Лом 2 и Кабан» or «Лом обвал, Кабан тоже»."""

    def holds(found: re.Match[str]) -> bool:
        name = sure_name(cast, found.string, found.start("name"))
        return bool(name and _ALONE.match(found.string, name.end))

    pattern = re.compile(
        rf"(?:^|(?<=[,;\n])|(?<= ))(?:(?:^|(?<=[,;\n])) *+(?:[иа] +)?|[иа] +)"
        rf"(?P<name>[\w#@-]++(?: [\w-]++)??)(?: тоже| также)?{CLAUSE_END}"
    )
    return Stray(pattern, meaning, ONE_AT_A_TIME, holds, leads=True, argument="name")


def name_with_terms(cast: Cast, has_terms: Callable[[Words], object], verb: str = "") -> Stray:
    """The «Щегол прон 70» of a command that takes one set of terms: one more `verb`."""

    def holds(found: re.Match[str]) -> bool:
        name = sure_name(cast, found.string, found.start())
        if not name or is_a_bystander(found.string, found.start()):
            return False
        try:
            return bool(has_terms(Words(found.string[name.end : name.end + 40])))
        except (Ambiguous, Invalid):
            return False

    pattern = re.compile(r"(?<![^\s,;])(?=(?P<said>[^,;\n]{1,30}))[\w#@-]++")
    return Stray(pattern, hint=ONE_AT_A_TIME, holds=holds, argument="said", starts=verb)
