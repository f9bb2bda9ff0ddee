"""Russian case endings, over folded words.

Rules come first: nicknames are in no dictionary (pymorphy3 reads «Шныря» as a verb), and a table
lookup costs nothing. The dictionary is loaded only for what the rules miss, such as «матери».
"""

import re
from functools import lru_cache
from typing import Any

from domain.game.nouns import analyzer

SHORTEST_STEM = 3

# A nominative ending and the endings of its other cases. The first that fits is the word's.
_PARADIGMS = {
    nominative: others.split()
    for nominative, others in {
        "ый": "ого ому ым ом",
        "ий": "его ему им ем ого ому ом ия ию ием ии ьего ьему ьим",
        "ой": "ого ому ым им ом оя ою оем ое",
        "ей": "ея ею еем ее ья ью ьем ье",
        "ая": "ой ую ей аи ае аю аей",
        "яя": "ей юю",
        "ое": "ого ому ым им ом",
        "а": "ы и е у ой ей ою",
        "я": "и е ю ей",
        "ь": "я ю ем е и ью",
        "й": "я ю ем е",
        "о": "а у ом е",
        "е": "а у ем я ю и",
        "ы": "ов ам ами ах",
        "и": "ов ей ам ям ами ями ах ях",
        "": "а у ом ем е ым",
    }.items()
}
_ENDINGS = (
    "ами ями ого его ому ему ыми ими ый ий ой ей ая яя ое ее ые ие ую юю ым им ом ем ых их ов ев "
    "ам ям ах ях ою ею ью ия ию ии а я о е у ю ы и ь й"
)
_LONGEST_FIRST = _ENDINGS.split()
_PLURAL_ENDINGS = "ы и ов ев ей ам ям ами ями ах ях ые ие ых их ыми ими".split()  # noqa: SIM905
_FLEETING_VOWEL = re.compile(r"(.*[^ео])[еоя]([бвгклмнрстц])(ь?)")
_NEVER_SEVERAL = frozenset({"Pltm", "Fixd", "Name", "Surn", "Geox"})
_RUSSIAN = re.compile("[а-я]{2,}")


def strip_ending(word: str) -> str:
    for ending in _LONGEST_FIRST:
        if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM:
            return word.removesuffix(ending)
    return word


@lru_cache(maxsize=4096)
def cases(word: str) -> frozenset[str]:
    """The word in every case, in its own gender and number: how a name may be typed."""
    if not _RUSSIAN.fullmatch(word):
        return frozenset({word})
    # A stem has two letters at least: «бой» ends in -й, not in -ой.
    nominative = next(ending for ending in _PARADIGMS if word[2:].endswith(ending))
    stems = {word.removesuffix(nominative), *_stems_without_fleeting_vowel(word)}
    forms = {stem + ending for stem in stems if len(stem) > 1 for ending in _PARADIGMS[nominative]}
    return frozenset({word, *forms})


@lru_cache(maxsize=1024)
def plurals(word: str) -> frozenset[str]:
    """Those of its plural forms that no singular has, and the nominative: «урки», «шныри»."""
    stems = {re.sub(r"(?:[иыо]й|[аяьйо])$", "", word), *_stems_without_fleeting_vowel(word)}
    forms = {stem + ending for stem in stems for ending in _PLURAL_ENDINGS}
    singulars = {form for form in cases(word) if form == word or form[-1] not in "ыи"}
    return frozenset(forms - singulars) if _RUSSIAN.fullmatch(word) else frozenset()


@lru_cache(maxsize=1024)
def any_endings(word: str) -> frozenset[str]:
    """The word in any case, gender and number: «легко» is also «лёгкий» and «лёгкую»."""
    if word == "все":
        return frozenset({"все", "всех", "всем", "всеми"})
    if len(word) < SHORTEST_STEM or not _RUSSIAN.fullmatch(word):
        return frozenset({word})
    stem = strip_ending(word)
    return cases(word) | {stem + ending for ending in _LONGEST_FIRST}


@lru_cache(maxsize=4096)
def dictionary_forms(word: str) -> frozenset[str]:
    """The nouns of which the dictionary knows this word to be a form."""
    if not _RUSSIAN.fullmatch(word):
        return frozenset()
    nouns = (parse for parse in analyzer().parse(word) if parse.is_known and "NOUN" in parse.tag)
    return frozenset(noun.normal_form.replace("ё", "е") for noun in nouns)


@lru_cache(maxsize=4096)
def is_in_dictionary(word: str) -> bool:
    return bool(_RUSSIAN.fullmatch(word) and analyzer().word_is_known(word))


@lru_cache(maxsize=4096)
def likeliest_grammemes(word: str) -> frozenset[str]:
    """Part of speech, case, number and so on. None for a word that the dictionary lacks."""
    if not is_in_dictionary(word):
        return frozenset()
    return frozenset(analyzer().parse(word)[0].tag.grammemes)


@lru_cache(maxsize=1024)
def is_oblique(word: str) -> bool:
    """Whether it can only be a noun that depends on another word: «пауков»."""
    tags = [parse.tag for parse in analyzer().parse(word)] if is_in_dictionary(word) else []
    may_lead = any(tag.case == "nomn" and "Surn" not in tag for tag in tags)
    return bool(tags) and tags[0].POS == "NOUN" and not may_lead


def singular(counted: str, *, after_a_number: bool = True) -> str:
    """«пьяных матроса с Авроры» as «пьяный матрос с Авроры». An unknown word may stay as it is.

    With no number before it, only a plural in the nominative changes: «пьяные матросы».
    """
    words = counted.split(" ")
    for at, word in enumerate(words):
        parses = analyzer().parse(word)
        may_agree = any(each.tag.POS in ("ADJF", "PRTF") for each in parses)
        if may_agree and words[at + 1 :] and len(words[at + 1]) > 2:
            continue
        bent = [each for each in parses if after_a_number and each.tag.case == "gent"]
        readings = bent or [each for each in parses if each.is_known and _is_several(each.tag)]
        likeliest = parses[0].tag
        if not readings or (likeliest.case, likeliest.number) == ("nomn", "sing"):
            break
        noun = max(readings, key=lambda each: each.tag.animacy == "anim")
        grammemes = {"nomn", "sing", noun.tag.gender or "masc"}
        base = noun.normal_form if noun.tag.POS == "NOUN" else _inflected(word, grammemes)
        agreed = [_inflected(each, grammemes) for each in words[:at]]
        return " ".join([*agreed, _like(word, base), *words[at + 1 :]])
    return counted


def _is_several(tag: Any) -> bool:
    """«вертухаи», but not «ножницы» or «Джонни»."""
    return {"nomn", "plur"} <= tag.grammemes and _NEVER_SEVERAL.isdisjoint(tag.grammemes)


def _inflected(word: str, grammemes: set[str]) -> str:
    found = analyzer().parse(word)[0].inflect(grammemes)
    return _like(word, found.word) if found else word


def _like(typed: str, word: str) -> str:
    return word.capitalize() if typed[0].isupper() else word


def _stems_without_fleeting_vowel(word: str) -> tuple[str, ...]:
    """Щегол — Щегла, Уголёк — Уголька, Заяц — Зайца."""
    if word.endswith("оец"):
        return (word[:-2] + "йц",)
    found = _FLEETING_VOWEL.fullmatch(word)
    if not found:
        return ()
    head, last, _ = found.groups()
    return (head + "й" + last,) if head[-1] in "аиуя" else (head + last, head + "ь" + last)
