"""Putting one name in the place of another in a sentence, in the same case."""

from domain.game.nouns import analyzer
from tgbot.parsing.declension import likeliest_grammemes

_AFTER_PREPOSITION = {
    "от": "gent",
    "к": "datv",
    "за": "accs",
    "с": "ablt",
    "при": "loct",
    "об": "loct",
}
_LIKELIEST_FIRST = ("gent", "ablt", "accs", "datv", "loct")


def case_of(phrase: str, word_before: str, *, as_listed: bool) -> str:
    """As pymorphy3 calls it. `as_listed`: the phrase is in the form that a dictionary gives."""
    if case := _AFTER_PREPOSITION.get(word_before.lower()):
        return case
    if as_listed:
        return "accs" if "INFN" in likeliest_grammemes(word_before.lower()) else "nomn"
    possible = {each.tag.case for each in analyzer().parse(phrase.split()[0])}
    return next((case for case in _LIKELIEST_FIRST if case in possible), "nomn")


def in_case(name: str, case: str) -> str:
    """«Сила духа» as «Силой духа». What the dictionary does not know stays as it is."""
    words = name.split(" ")
    for at, word in enumerate(words):
        parses = (each for each in analyzer().parse(word) if each.is_known)
        head = next((each for each in parses if each.tag.case == "nomn"), None)
        found = head and not word.isupper() and head.inflect({case})
        if not found:
            return name
        words[at] = word[0] + found.word[1:]
        if head and head.tag.POS == "NOUN":
            break
    return " ".join(words)
