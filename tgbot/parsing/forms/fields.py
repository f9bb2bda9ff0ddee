"""What a system's sheet may hold, and which of that a label names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import Any, TypeVar

from tgbot.parsing.declension import is_in_dictionary
from tgbot.parsing.phrases import Match
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import fold, stem
from tgbot.parsing.vocabulary import Keywords, Vocabulary

T = TypeVar("T")

_RUSSIAN = re.compile("[а-я]{2}")


class Holds(Enum):
    NUMBER = auto()  # «Силище: +20», «ЖС 8/12»
    CHOICE = auto()  # «Каста: работяга», or «работяга» alone
    TEXT = auto()  # «Класс: плут 2»
    LIST = auto()  # «Навыки: карманник 2, взлом 1», or the lines below


@dataclass(frozen=True, eq=False)
class Field:
    key: Any
    labels: tuple[str, ...]  # The title first.
    holds: Holds
    choices: Vocabulary[Any] | None = None
    follows_name: bool = False  # It needs no label there: «Рик, плут 2».
    signed: bool = False  # The numbers of its items may be below zero.

    def is_called(self, label: str) -> bool:
        """By its title or an abbreviation. An everyday alias may be the name of a skill too."""
        return len(label.strip(".")) <= 3 or stem(label) == stem(self.labels[0])


_NAMES = "имя фио кличка погоняло погремуха кликуха прозвище позывной псевдоним зовут звать кличут"
NAME = Field("name", (*_NAMES.split(), "ф и о", "имечко", "величать", "name"), Holds.TEXT)


class _Labels(Keywords[T]):
    """Every step of the reading asks about the same few words."""

    def __init__(self, spellings: Mapping[T, Sequence[str]]) -> None:
        super().__init__(spellings)
        self._matches = lru_cache(maxsize=1024)(super().match)
        self._starts = {fold(one)[:2] for each in spellings.values() for one in each}

    def match(self, text: str) -> tuple[T, ...]:
        return self._matches(text)

    def find(self, folded: str, start: int) -> Match[T] | None:
        opening = folded[start : start + 2]
        is_hopeless = _RUSSIAN.fullmatch(opening) and opening not in self._starts
        return None if is_hopeless else super().find(folded, start)


def _words(text: str) -> Keywords[bool]:
    return _Labels({True: [word.replace("_", " ") for word in text.split()]})


# Forms ask about these in every game. Knowing them tells a label from a list's next item.
BRIEF = _words(
    "возраст пол рост вес раса статья срок национальность дата_рождения год_рождения "
    "место_рождения день_рождения судимость судимости номер ориентация фамилия отчество age "
    "деньги золото монеты опыт репутация карма отряд барак камера"
)
OTHERS = _words(
    "отец мать брат сестра жена муж сын дочь дети родители семья родственники друг друзья враг "
    "враги напарник спутник наставник сокамерник питомец фамильяр конь лошадь собака игрок игроке"
)
_STORIES = _words(
    "биография био история предыстория квента легенда внешность характер описание приметы "
    "особые_приметы привычки цель мечта девиз страхи хобби профессия происхождение мировоззрение "
    "инвентарь снаряжение экипировка оружие броня имущество вещи связь контакты "
    "дополнительно прочее родина глаза волосы одежда мотивация тайна секрет цитата "
    "любит не_любит боится нравится прошлое примечание заметки пробный_пост о_себе"
)
_OF_TASTES = re.compile(r"(?:(?:не)?любим|родн|семейн|отношени)\w++ \w")
_TITLES = (
    "лист персонаж персонажа персонаже перс перса анкета анкету карточка чарник чарлист досье мой "
    "моя новый нового герой героя игрока характеристики статы параметры атрибуты показатели "
    "character sheet stats для игры игре игру на в к по о заявка участие личное дело основное "
    "общее основные основная общая общие информация данные сведения игровые часть механика шаблон "
    "конец анкеты заключенного заключенной"
)
_OPENS_A_TITLE = re.compile(
    r"(?:вот |моя )*(?:анкет[ау]|заявка|досье|чарник|чарлист|личное дело|(?:лист|карточка) \w"
    r"|(?:всем )?привет|здравствуйте|добрый (?:день|вечер)|глава |игра |ролевая )"
)
_FILLERS = (
    "ваш ваша ваше ваши вашего вашей твой твоя твое твои твоего твоей мой моя мое мои свой свое "
    "свою свои своего его ее он она вы вас ты тебя меня у как какой какая какое какие каков какова "
    "каково каковы какую какого какому какими каким к в о об есть ли сколько укажите укажи "
    "выберите выбери назовите назови напишите перечислите опишите введите принадлежит "
    "принадлежите принадлежишь относится относитесь относишься владеет владеете владеешь имеет "
    "имеются значение очков очки запас полное основные стартовые стартовый начальный начальные "
    "игровой игровое тюремная тюремное физическая список насчет что с со а и кто по будешь будете "
    "будет чем там нас ему ей вам тебе можешь можно скажи расскажи расскажите про него нее зоне "
    "тюрьме выбранный выбранная выбрали выбрал взяли имеешь имеете "
    "принадлежность текущий текущее текущая же ну боевые боевой особые особое особый уникальные "
    "уникальный уникальное профессиональные дополнительные главный главные"
)
_FILLING = frozenset(_FILLERS.split())
_HERO = re.compile(
    r"персонаж\w{0,2}|перса?|геро[йяюие]|героин\w{1,2}|заключенн\w{2,3}|зека|character"
)
_ASIDE = re.compile(r"\([^()]*+\)")
_JOINT = re.compile(r" ?[,/&+] ?| и | или ")
_LONGEST_LABEL = 90


class Fields:
    """`titles` are more words that a title may consist of, such as the system's name.

    `printed` are the labels on the bot's own sheet that no form can set.
    """

    def __init__(
        self, *fields: Field, titles: Iterable[str] = (), printed: Iterable[str] = ()
    ) -> None:
        labels = {field: field.labels for field in (NAME, *fields) if field.labels}
        self.all = fields
        self.exact = _Labels(labels)
        self.printed = _Labels({True: ("Вещи", *printed)})
        self.named = lru_cache(maxsize=512)(self._named)
        self._guessed = Vocabulary(labels)
        self._titles = {*_TITLES.split(), *map(fold, titles)}

    def _named(self, label: str) -> tuple[Field, ...]:
        """«К какой касте он относится?» names the caste; «Каста отца» names nothing."""
        if len(label) > _LONGEST_LABEL:
            return ()
        if found := self.exact.match(label):
            return found
        numbered = self.exact.match(label.rstrip("0123456789 №#"))
        if numbered and numbered[0].holds is Holds.LIST:
            return numbered  # «Навык №2»
        parts = [essence(part) for part in label_parts(label)]
        if len(parts) == 1 and not parts[0]:
            return (NAME,) * (is_of_hero(label) and not re.match("(?i)об? ", label))
        if len(parts) == 1:
            aside = _ASIDE.search(label)  # «Место в иерархии (каста)»
            hinted = self.exact.match(aside[0][1:-1]) if aside and not is_usual(label) else ()
            asks = fold(label).startswith("насколько")
            return self._guess(parts[0]) or tuple(
                f for f in hinted if asks or f.holds is not Holds.NUMBER
            )
        known = [self.exact.match(part) for part in parts]
        if all(known) and (
            len(set(known)) == 1 or all(each[0].holds is Holds.LIST for each in known)
        ):
            return tuple(dict.fromkeys(each[0] for each in known))  # «Навыки и умения»
        # «Фамилия, имя, возраст» and «Класс и уровень» go by their text.
        texts = [each[0] for each in known if each and each[0].holds is Holds.TEXT]
        leads = known[0] or parts[0] == "фамилия"
        plain = all(each or BRIEF.match(part) for each, part in zip(known, parts, strict=True))
        return (texts[0],) if texts and leads and plain else ()

    def _guess(self, label: str) -> tuple[Field, ...]:
        found = self._guessed.find(label, 0)
        if not found or found.end < len(label):
            return ()
        if found.tier is Tier.PREFIX:
            return tuple(field for field in found.values if field.holds is Holds.NUMBER)
        return () if is_another_word(label, found.tier) else found.values

    def is_label(self, text: str) -> bool:
        return len(text) <= _LONGEST_LABEL and bool(self.exact.match(text) or is_usual(text))

    def is_title(self, text: str) -> bool:
        """Whether it says no more than that a form, or a part of one, begins."""
        words = re.findall(r"\w+", fold(text))
        return all(word in self._titles for word in words) and any(len(w) > 2 for w in words)


def opens_like_a_title(text: str) -> bool:
    return _OPENS_A_TITLE.match(fold(text)) is not None


def is_another_word(typed: str, tier: Tier) -> bool:
    """«Странник» is a letter or two from «охранник», but it is no typo."""
    return tier is Tier.TYPO and all(map(is_in_dictionary, typed.split()))


@lru_cache(maxsize=512)
def is_usual(label: str) -> bool:
    """Whether it is one of the labels that forms have for a description."""
    word = essence(label) if len(label) <= _LONGEST_LABEL else ""
    return bool(_OF_TASTES.match(word)) or any(
        each.match(word) for each in (BRIEF, OTHERS, _STORIES)
    )


def is_of_hero(label: str) -> bool:
    return any(_HERO.fullmatch(word) for word in re.findall(r"\w+", fold(label)))


def label_parts(label: str) -> list[str]:
    return _JOINT.split(_ASIDE.sub("", label).strip())


@lru_cache(maxsize=512)
def essence(label: str) -> str:
    """The label without the words that only make it a question or a request."""
    words = re.findall(r"[\w']+", fold(_ASIDE.sub(" ", label)))
    return " ".join(word for word in words if word not in _FILLING and not _HERO.fullmatch(word))
