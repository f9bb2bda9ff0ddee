"""Text as it is stored (`clean`), compared (`fold`) and searched for (`stem`)."""

import re
import unicodedata

from tgbot.parsing.declension import strip_ending

DASHES = "-‐‑‒–—―−﹣－➖"

_NOT_ORDINARY = re.compile("[^ -~А-яЁё\n]")
_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\t\xa0\u1680\u2000-\u200a\u202f\u205f\u2800\u3000\u3164]")
# The zero-width joiner stays: emoji are built with it.
_UNSAFE = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]"
)
_UNSEEN = re.compile("[\u0300\u0301\u200c\u200d\ufe0f]")
_PLAIN = str.maketrans("ё＋➕’ʼ" + DASHES, "е++''" + "-" * len(DASHES))
_NOT_PLAIN = re.compile(f"[ё＋➕’ʼ{DASHES[1:]}]")
_LATIN = re.compile("[a-z]")
_CYRILLIC = re.compile("[а-я]")
_LETTERS = re.compile(r"[^\W\d_]+")
_LOOK_ALIKES = str.maketrans("abcehkmoptxyë", "авсенкмортхуе")

_LATIN_KEYS = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`{}:\"<>~"
_RUSSIAN_KEYS = "йцукенгшщзхъфывапролджэячсмитьбюехъжэбюе"
_TO_RUSSIAN = str.maketrans(_LATIN_KEYS, _RUSSIAN_KEYS)
_TO_LATIN = str.maketrans(_RUSSIAN_KEYS[:32], _LATIN_KEYS[:32])


def clean(text: str) -> str:
    """What may be stored and shown: no control or direction marks, plain spaces, NFC."""
    if not _NOT_ORDINARY.search(text):
        return text
    text = _ODD_SPACE.sub(" ", _LINE_BREAK.sub("\n", text))
    return unicodedata.normalize("NFC", _UNSAFE.sub("", text))


def clean_but_for_tabs(text: str) -> str:
    """As `clean`, letter for letter, with the tabs left in."""
    return "\t".join(map(clean, text.split("\t")))


def with_bars(text: str) -> str:
    """Clean text, in which a table copied from a spreadsheet still has its cells."""
    return "\n".join(
        " | ".join(cell.strip() for cell in line.strip().split("\t")) if "\t" in line else line
        for line in clean_but_for_tabs(text).split("\n")
    )


def has_unsafe(text: str) -> bool:
    """Whether it holds anything that `clean` drops."""
    return _UNSAFE.search(text) is not None


def fold(text: str) -> str:
    """What is compared: no case, ё, stress marks, odd dashes or Latin look-alikes."""
    return fold_in_place(_UNSEEN.sub("", clean(text)))


def fold_in_place(text: str) -> str:
    """Fold clean text letter for letter, so that a position means the same in both."""
    text = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    if _NOT_PLAIN.search(text):
        text = text.translate(_PLAIN)
    if _CYRILLIC.search(text) and (_LATIN.search(text) or "ë" in text):
        text = _LETTERS.sub(_mend_mixed_word, text)
    return text


def stem(word: str) -> str:
    """The folded word without its case ending: «Заточкой» gives «заточк»."""
    return strip_ending(fold(word).strip())


def as_cyrillic(folded: str) -> str:
    """Every Latin letter that looks like a Russian one, replaced by it."""
    return folded.translate(_LOOK_ALIKES)


def other_layout(folded: str) -> str:
    """What the same keys type in the other keyboard layout: «cbkf» gives «сила»."""
    return folded.translate(_TO_LATIN if _CYRILLIC.search(folded) else _TO_RUSSIAN)


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def end_of(pattern: re.Pattern[str], text: str, start: int = 0) -> int:
    """Where the text goes on, past whatever the pattern matches at `start`."""
    found = pattern.match(text, start)
    return found.end() if found else start


def _mend_mixed_word(word: re.Match[str]) -> str:
    return as_cyrillic(word[0]) if _CYRILLIC.search(word[0]) else word[0]
