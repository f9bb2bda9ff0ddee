"""What is looked for in the notebook: «Лом #долг папиросы», in any order."""

import re
from dataclasses import replace

from domain.game.value import Value
from tgbot.game.russian import dotted
from tgbot.game.stage import AnyStage
from tgbot.parsing.errors import Invalid
from tgbot.parsing.names import Cast
from tgbot.parsing.text import fold, fold_in_place, stem

DELETED = "удалённые"
LONGEST_QUERY = 200

_TAG = re.compile(r"(?<![\w#])#(?![0-9]+\b)\w+")  # «#7» is a character.
_WORD = re.compile(r"[\w-]+")
_PIECE = re.compile(r'[«"“](?P<quoted>[^«»"“”]*)[»"”]|[#@]?\w[\w-]*')


def tags_in(text: str) -> list[str]:
    return _TAG.findall(fold(text))


class Query(Value):
    """Any of the characters, with all the tags and all the words."""

    characters: tuple[int, ...] = ()
    tags: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    deleted: bool = False  # Among the deleted entries, and not those that stand.

    @property
    def line(self) -> str:
        names = (f"#{who}" for who in self.characters)
        return " ".join(filter(None, (DELETED * self.deleted, *names, *self.tags, self._quoted)))

    @property
    def _quoted(self) -> str:
        return f"«{' '.join(self.words)}»" if self.words else ""

    def title(self, stage: AnyStage) -> str:
        names = ", ".join(map(stage.name, self.characters))
        return dotted(DELETED * self.deleted, names, " ".join(self.tags), self._quoted)

    def admits(self, text: str, about: set[int], cast: Cast) -> bool:
        """An entry is a character's if its text names them, too: a GM's note is about no sheet."""
        folded = fold(text)
        if not set(self.tags) <= set(tags_in(text)):
            return False
        if not all(stem(word) in folded for word in self.words):
            return False
        sought = set(self.characters)
        named = (cast.find(folded, word.start()) for word in _WORD.finditer(folded))
        return (
            not sought
            or not sought.isdisjoint(about)
            or any(found and not sought.isdisjoint(found.values) for found in named)
        )


def read_query(text: str, cast: Cast) -> Query:
    """What is quoted is a word to look for, even if it is a name."""
    if len(text) > LONGEST_QUERY:
        raise Invalid(f"Слишком длинный запрос: можно до {LONGEST_QUERY} знаков.")
    query, folded, position = Query(), fold_in_place(text), 0
    while piece := _PIECE.search(folded, position):
        start, position = piece.span()
        if piece["quoted"] is None and (tag := _TAG.match(folded, start)):
            query = replace(query, tags=(*query.tags, tag[0]))
        elif piece[0] == fold(DELETED):
            query = replace(query, deleted=True)
        elif piece["quoted"] is None and (named := cast.find(folded, start)):
            query = replace(query, characters=(*query.characters, *named.values))
            position = named.end
        else:
            query = replace(query, words=(*query.words, *_WORD.findall(text[start:position])))
    if text and query == Query():
        return Query(words=tuple(text.strip('«»"').split()))  # Signs or emoji alone.
    return query
