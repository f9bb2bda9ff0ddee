"""A form's lines without their markup, tables, numbering and ornaments.

«[b]Имя[/b] Сова», «| Имя | Сова |», «1. 『 Имя 』 Сова» and «Имя ➤ Сова» all give «Имя: Сова».
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tgbot.parsing.forms.fields import Fields
from tgbot.parsing.forms.grids import in_pairs
from tgbot.parsing.text import DASHES, clean, end_of

DASH = re.escape(DASHES)  # For a character class.
_PICTURES = (
    "\u2190-\u21ff\u2300-\u24ff\u2500-\u27e5\u27f0-\u2bff\U0001f000-\U0001faff\ufe0f\u200d\u20e3"
    "\u0b80-\u0fff\u10e6\ua9c1\ua9c2•·‣⁃∙⋆⊹≫※†‡"
)
_OPENING, _CLOSING = "『【「〔〖《〈⟦⟨[{❮‹", "』】」〕〗》〉⟧⟩\\]}❯›"
_BBCODE = (
    (r"\[/t[dh]\]\s*+\[t[dh]\b[^\[\]]*+\]", " | "),
    (r"\[/tr\]\s*+|\[[bh]r\]", "\n"),
    (r"(?:\n *+)?\[(?:\*|li)\]", "\n• "),
    (r"\[spoiler=\"?([^\[\]\"]++)\"?\]\s*+", r"\1:\n"),
    (r"\[url=([^\[\]]++)\]", r"\1 "),
    (r"\[/?b\]", "**"),
    (r"<([а-яё_]++)>([^<>]*+)</\1>", r"\1: \2"),
    (
        r"\[/?(?:[ius*]|h[1-6]|size|colou?r|font|center|left|right|align|justify|indent|quote|code"
        r"|spoiler|hide|list|[ou]l|li|table|t[rdh]|img|url|su[bp]|abbr)\b(?:[= ][^\[\]]*+)?\]",
        "",
    ),
)
_HTML = (
    (r"</?(?:b|strong)>", "**"),
    (r"<br ?/?>|</(?:p|li)>", "\n"),
    (r"</?(?:[iup]|em)>", ""),
    ("&nbsp;", " "),
)
_IS_HTML = re.compile(r"</(?:[biup]|strong|em|li)>|<br ?/?>|&nbsp;")
_QUOTED_CELLS = re.compile(r'^"[^"\n]*+"(?>(?: \| "[^"\n]*+")+)$', re.MULTILINE)
_WIDE = str.maketrans("：｜│┃║¦，", ":|||||,")
# Accents and the like, which Unicode counts as letters and people use as ornaments.
_FALSE_LETTERS = re.compile(
    "[\u02b9-\u02bb\u02bd-\u02ff\u3099-\u309c\u30fb\u30fc\uff65\uff70\uff9e\uff9f]"
)
_SPACED_OUT = re.compile(r"(?<!\w)[^\W\d_](?: [^\W\d_](?!\w)){2,}")
_CIRCLED_LEVEL = re.compile(r"(?<=[^\W\d_] )[①-⑨❶-❾](?=$|[,;])")
_RATING = re.compile(r"(?<=[^\W\d_])([: ]++)(?:[—–-] )?((?>(?:[★⭐●■]\ufe0f?)+))[☆○□]*+(?=$|[,;])")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}+|_{1,2}+|`)([^*_`]++)\1(?![*_])")
_FRAMED = re.compile(rf"[{_OPENING}]()([^{_OPENING}{_CLOSING}]++)[{_CLOSING}]")
_DECOR = rf"(?:[^\w«\"“„(<@{DASH}+]|[_{_PICTURES}]|[{DASH}+](?![0-9])|<(?!\w))"
_LEADING = re.compile(rf"(?>(?:(?!− [0-9]){_DECOR})*)")
_BULLET = re.compile(rf"(?>(?:[ {_PICTURES}]|[*#>=+_~|]++(?= )|[{DASH}]++(?![0-9]))*)")
_TRAILING = re.compile(rf"(?![:?!.)»\"%]$|\?!)(?>(?:[\W_]|[{_PICTURES}])+)")
_SIGN_AFTER_LABEL = re.compile(rf"(?P<label>[\w ]{{2,40}}?) (?![{DASH}+(«\"]|: )[^\w ]++ ")
_HYPHEN_AFTER_LABEL = re.compile(
    rf"(?P<label>[\w ]{{2,40}}?)(?:(?<! )[{DASH}] ?| [{DASH}])(?=[^\W\d_])"
)
_QUOTED_LABEL = re.compile(r"[«\"(<](?P<label>[\w ]{2,40}+)[»\")>](?: (?![:=—–-] )|$)")
_ORDINAL = re.compile(
    r"(?i:раздел|часть|блок|пункт) (?:[0-9]{1,2}|[IVX]{1,4})[.:)](?= [^\W\d_])"
    r"|[0-9]{1,2}(?:\.[0-9]{1,2}){1,3}[.)]?(?= [^\W\d_])|(?:[№#(\[] ?)?"
    rf"(?P<number>[0-9]{{1,2}})(?:[.)\]]++(?![0-9])|\ufe0f?\u20e3|(?P<bare> [{DASH}|] | ))"
    r"(?= *+\S)|(?:[IVX]{1,4}[.)]|[а-еa-e]\)) "
)
_SPEAKER = re.compile(
    r"(?:^|(?<=\?) )(?:(?P<asks>вопрос(?: №? ?[0-9]++)?|[вq])|ответ|[оa])(?::|(?<=[\w ]\w)\.) *+",
    re.I,
)
_BEFORE_COLON = re.compile(rf"(?<! ) ?[{_PICTURES}]++ ?(?=[:=])| (?=:)|(?<=:):++")
_CELL_WALL = re.compile(
    rf"\|++|(?<= )(?:[{_PICTURES}]++|[-=]?>++|[»›❯]++|~++|//|\.{{3}}|[-=]{{2,}}+)(?= )|[→➤►➜➔]"
    rf"|(?<![._…])(?:[._]{{4,}}+|___|…{{2,}}+|(?:\.\.\.|___|…|[{_PICTURES}])(?= ?[+{DASH}]?[0-9]))"
)
_UNTICKED = re.compile(r"(?:☐|⬜|\[ \]|\( \))[^☐⬜☑☒✅✔\[(\n]*+")
_TICK = re.compile(r"(?:[☑☒✅✔]\ufe0f?|[\[(][xхv+][\])]) ?", re.IGNORECASE)
_NUMBER = re.compile(rf"[+{DASH}]?[0-9]++")
_COUNTED_INLINE = re.compile(r": (?:1[.)]|а\)) .* (?:2[.)]|б\)) ")
_INLINE_ORDINAL = re.compile(r"(?:([:;,]) (?:[1-9][.)]|[а-е]\))| [1-9а-е]\)(?<![(].{3})) ")
_LEVEL_IN_WORDS = re.compile(
    r"(?:(?<=уровень: )|\b(?=\w++ уров))"
    r"(?:(перв)|(втор)|(трет)|(четв[её]рт)|(пят))(?:ый|ой|ий|ого|ьего)\b",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"^([^:/#]++:[^:/#]+) (?://|#) (?=[^:/#0-9]++$)")


@dataclass(frozen=True, slots=True)
class Line:
    typed: str
    text: str  # «Label: value», with «|» between several.
    prose: str  # As it is kept, if it turns out to be description.
    mark: str = ""  # What sets it off: its bullet, «1.» for any number, «**» for emphasis.
    ordinal: int | None = None
    after_gap: bool = False


def lines_of(text: str, fields: Fields) -> list[Line]:
    """Those that hold words or numbers."""
    text = clean(text).strip().replace("➕", "+").replace("➖", "−")
    text = _unnested(_FALSE_LETTERS.sub("•", text))
    if "\n" not in text and not re.search(r"[:|]|\*\*|\[tr\]", text):
        return list(filter(None, [_typed_by_hand(text, fields)]))
    rows = [row.strip() for row in _without_tags(text).translate(_WIDE).split("\n")]
    rows = in_pairs(rows, fields)
    counted = all(any(re.match(rf"0?{n} ", row) for row in rows) for n in (1, 2))
    lines, gap = [], False
    for row in rows:
        if line := _line(row, fields, counted):
            lines.append(replace(line, after_gap=gap))
        gap = not line and "|" not in row
    return lines


def _unnested(text: str) -> str:
    """JSON as lines, with those of a list or an object bulleted under their key."""
    try:
        found = json.loads(text) if text.startswith("{") and text.count("[") < 50 else None
    except (ValueError, RecursionError):
        return text
    return clean("\n".join(_entries(found, ""))) if found else text


def _entries(value: object, bullet: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if isinstance(inner, dict | list):
                yield from (f"{key}:", *_entries(inner, "• "))
            elif inner is not None:
                yield f"{bullet}{key}: {inner}"
    elif isinstance(value, list):
        yield from (line for each in value for line in _entries(each, bullet))
    else:
        yield f"{bullet}{value}"


def _typed_by_hand(row: str, fields: Fields) -> Line | None:
    """One short line, in which what looks like markup may be a part of the name."""
    text = _trimmed(row[end_of(_BULLET, row) :])
    return Line(row, _paired(text, fields), text) if text else None


def _without_tags(text: str) -> str:
    if _TICK.search(text) and _UNTICKED.search(text):
        text = _TICK.sub("", _UNTICKED.sub("", text))
    for pattern, plain in (*_BBCODE, *(_HTML if _IS_HTML.search(text) else ())):
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return _QUOTED_CELLS.sub(lambda row: row[0].replace('"', ""), text)


def _line(row: str, fields: Fields, counted: bool) -> Line | None:
    text = _SPACED_OUT.sub(lambda found: _joined(found[0]), " ".join(row.split()))
    text = _CIRCLED_LEVEL.sub(lambda found: str(unicodedata.digit(found[0])), text)
    if text[:1] not in "★⭐●■":
        text = _RATING.sub(
            lambda found: f"{found[1]}x{len(found[2].replace(chr(0xFE0F), ''))}", text
        )
    text, emphasised = _without_emphasis(text)
    mark, ordinal, text = _without_mark(text, counted)
    if speaker := _SPEAKER.match(text):
        mark = "?" if speaker["asks"] else ""
    text = _trimmed(_SPEAKER.sub(lambda found: " " * bool(found.start()), text))
    if not re.search(r"[^\W_]", text):
        return None
    prose = f"{mark} {text}" if mark in ("—", "–") else text
    prose = _paired(text, fields) if "|" in row else prose.replace(" | ", " ")
    return Line(row, _paired(text, fields), prose, mark + "**" * emphasised, ordinal)


def _joined(spaced: str) -> str:
    return spaced.replace(" ", "") if spaced.isupper() or len(spaced) > len("и в с") else spaced


def _without_emphasis(text: str) -> tuple[str, bool]:
    """On a line that opens with emphasis or a frame, each such span is a label."""
    first_word = re.search(r"[^\W\d_]", text)
    opens = False

    def unwrapped(found: re.Match[str]) -> str:
        nonlocal opens
        inner, before = found[2].strip(), found.string[max(found.start() - 3, 0) : found.start()]
        is_first = not re.search(r"[^\W\d_]", found.string[: min(found.start(), 80)])
        if not first_word or not re.search(r"[^\W\d_]", inner):
            is_ordinal = inner.isdigit() and is_first and not found[1] and not found.start()
            return f"{inner}. " if is_ordinal else inner
        opens = opens or is_first
        follows = found.string[found.end() : found.end() + 3].strip()
        is_label = opens and (is_first or not re.search(f"[:|{DASH}]", before))
        stands_alone = inner[-1] not in ":?—–-" and re.match(r"[\w«\"+−]|-[0-9]", follows)
        is_a_sentence = inner[-1] in ".!…" and inner.count(" ") > 2
        if is_label and stands_alone and not (":" in inner or is_a_sentence):
            return f"{inner.removesuffix('.')}: "
        return inner

    for span in (_EMPHASIS, _FRAMED):
        text = span.sub(unwrapped, text)
    return " ".join(text.replace("**", "").split()), opens


def _without_mark(text: str, counted: bool) -> tuple[str, int | None, str]:
    start = 0 if _ORDINAL.match(text) else end_of(_LEADING, text)
    mark, text = text[:start].replace("|", "").strip(), text[start:]
    found = _ORDINAL.match(text)
    if not found or (found["bare"] and not counted):
        return mark, None, text
    text = text[found.end() :]
    style = re.sub("[а-еa-e]", "а", re.sub("[IVX]+", "I", re.sub("[0-9]+", "1", found[0].strip())))
    return mark + style, int(found["number"] or 0) or None, text[end_of(_LEADING, text) :]


def _trimmed(text: str) -> str:
    words, dropped = text.split(), ""
    while words and _TRAILING.fullmatch(words[-1]):
        dropped = words.pop()
    text = " ".join(words)
    end = len(text)
    while end and re.match(f"[{_PICTURES}]", text[end - 1]):
        end -= 1
    # In «Умения —» the dash says that this is a label.
    is_label = dropped in (*DASHES, "=") and ":" not in text and text[-1:].isalpha()
    return text[:end] + " —" * is_label


def _paired(text: str, fields: Fields) -> str:
    """The cells «Имя | Сова | Силище | 15» as «Имя: Сова | Силище: 15»."""
    if (found := _QUOTED_LABEL.match(text)) and fields.is_label(found["label"]):
        text = f"{found['label']} | {text[found.end() :]}"
    found = _SIGN_AFTER_LABEL.match(text) or _HYPHEN_AFTER_LABEL.match(text)
    if found and fields.is_label(found["label"]) and ":" not in text:
        text = f"{found['label']} | {text[found.end() :]}"
    if _COUNTED_INLINE.search(text):
        text = _INLINE_ORDINAL.sub(lambda found: ": " if found[1] == ":" else ", ", text)
    text = _LEVEL_IN_WORDS.sub(lambda found: str(found.lastindex), text)
    text = _COMMENT.sub(r"\1 — ", text)
    if ":" not in text:
        text = re.sub(r"(?<![0-9]) / | / (?![0-9]++(?:$|[,.]))", " | ", text)
    cells = [cell.strip() for cell in _CELL_WALL.split(_BEFORE_COLON.sub("", text))]
    pairs: list[str] = []
    awaits = False
    for cell in filter(None, cells):
        is_number = len(pairs) == 1 and ":" not in pairs[0] and _NUMBER.fullmatch(cell)
        if pairs and _NUMBER.fullmatch(cell) and _NUMBER.fullmatch(pairs[-1].partition(": ")[2]):
            pairs[-1] += f" → {cell}"  # Which of the two is meant, only its writer knows.
            continue
        if (awaits or is_number) and ":" not in cell:
            pairs[-1], awaits = f"{pairs[-1].removesuffix(':')}: {cell}", False
            continue
        may_be_label = (
            fields.is_label(cell)
            or len(cells) == 2
            or (cell[0].isupper() and fields.is_label(cells[0]))
        )
        awaits = cell.endswith(":") or (may_be_label and not re.search("[:=0-9]", cell))
        pairs.append(cell)
    return " | ".join(pairs)
