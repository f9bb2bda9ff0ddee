"""Which part of a game is asked for: «Лом раны сессия 2 заточка», in any order."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import field, replace
from functools import lru_cache
from typing import TypeVar

from domain.game.characters import CharacterDied, CharacterRevived
from domain.game.counters import CounterEvent
from domain.game.dues import DueDisowned, DueRemoved, DueSet
from domain.game.events import Viewer, character_key
from domain.game.fold import HistoryCorrected
from domain.game.handover import ThingHandedOver
from domain.game.posts import PostEvent
from domain.game.roll import Verdict
from domain.game.rolls import RollAdjusted, RollEvent, RollRepeated
from domain.game.state import Scene
from domain.game.things import StashChanged, ThingEvent
from domain.game.value import Value, put
from eventstore.history import CORRECTED, Search
from tgbot.game.cards import shortened
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.presenter import HistoryFilter
from tgbot.game.russian import dotted
from tgbot.game.stage import AnyStage
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.names import Cast
from tgbot.parsing.scenes import take_scene
from tgbot.parsing.text import stem
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

T = TypeVar("T")

SESSION = HistoryFilter(("Сессия", "session"), tag="session")
WORD = "слово"
SCENE = "сцена"

_KINDS = (
    HistoryFilter(("Броски", "бросок", "кубики"), tuple(RollEvent.__subclasses__())),
    HistoryFilter(("Заметки", "посты", "последствия"), tuple(PostEvent.__subclasses__())),
    HistoryFilter(("Вещи",), (*ThingEvent.__subclasses__(), ThingHandedOver, StashChanged)),
    HistoryFilter(("Счётчики",), tuple(CounterEvent.__subclasses__())),
    HistoryFilter(("Дедлайны",), (DueSet, DueRemoved, DueDisowned)),
    HistoryFilter(("Смерти",), (CharacterDied, CharacterRevived)),
    HistoryFilter(("Отмены", "поправки"), (HistoryCorrected, RollAdjusted, RollRepeated)),
)
_VERDICTS = {
    "Успехи": (Verdict.SUCCESS, Verdict.EXCEPTIONAL),
    "Провалы": (Verdict.FAILURE, Verdict.CRITICAL),
    "Криты": (Verdict.CRITICAL, Verdict.EXCEPTIONAL),
}
_QUOTED = re.compile(r'[«"“„]([^«»"“”„]*)[»"”“]')
_ANY_WORD = re.compile(r"[^\s,;]+")
_MINE = re.compile(r"(?:я|меня|мне|себя|мо[йиея]|сво[йиею]|мою)(?![\w-])")
_SCENE = re.compile(r"(?<![^\s,;])(?:(?P<sought>слово)|сцен[аыуе]|scene)(?![\w-])")
_CHAPTER = re.compile(r"глав[аыуе]\b")
_NUMBERED_CHAPTER = re.compile(r"глав[аыуе]\s*№?\s*\d")
_NUMERO = re.compile("№")
_MOST_WORDS = 8
_LONGEST_QUERY = 200
_MOST_PERIODS_OFFERED = 24
_LAST_PERIOD = 100_000


class Selection(Value):
    """Any of the characters, any of the kinds, in every period, with all the words."""

    characters: tuple[int, ...] = ()
    kinds: tuple[str, ...] = ()
    periods: Mapping[HistoryFilter, int] = field(default_factory=dict)  # «Сессия 2», «Глава 3».
    words: tuple[str, ...] = ()
    number: int | None = None  # An action to begin at.
    scene: Scene | None = None

    @property
    def line(self) -> str:
        """Arguments that give the same filters again, whoever is renamed meanwhile."""
        words = (WORD, *self.words) if self.words else ()
        scene = (f"{SCENE} #{self.scene.id}",) if self.scene else ()
        characters = (f"#{id}" for id in self.characters)
        return " ".join((*characters, *self.kinds, *scene, *self._spans, *words))

    @property
    def part(self) -> "Selection":
        """Its scene, chapter and session alone."""
        return Selection(periods=self.periods, scene=self.scene)

    @property
    def _spans(self) -> list[str]:
        return [f"{period.names[0].lower()} {number}" for period, number in self.periods.items()]

    def title(self, stage: AnyStage) -> str:
        return dotted(
            ", ".join(map(stage.name, self.characters)),
            stage.glossary.reword(", ".join(self.kinds).lower()),
            f"{SCENE} «{self.scene.name}»" if self.scene else "",
            *self._spans,
            f"«{' '.join(self.words)}»" if self.words else "",
        )

    def labels(self, presenter: AnyPresenter) -> tuple[str, ...]:
        """Those that mark any of its kinds."""
        return tuple(label for kind in self.kinds for label in kinds_of(presenter)[kind])

    def search(self, presenter: AnyPresenter, viewer: Viewer) -> Search:
        """It lets through more than is asked for: see `finding.py`."""
        by_verdict = not _VERDICTS.keys().isdisjoint(self.kinds)
        labels = (
            tuple(map(character_key, self.characters)),
            self.labels(presenter) + (CORRECTED,) * by_verdict,
            *((f"{each.tag}:{n}",) for each, n in self.periods.items() if each != SESSION),
        )
        return Search(
            viewer,
            session=self.periods.get(SESSION),
            labels=tuple(filter(None, labels)),
            words=tuple(map(stem, self.words)),
            stretches=self.scene.stretches if self.scene else (),
        )


@lru_cache(maxsize=256)
def kinds_of(presenter: AnyPresenter) -> dict[str, tuple[str, ...]]:
    """Each kind's title, and the labels in the history that mark it."""
    kinds = (each for each in (*presenter.history_filters, *_KINDS) if each.events)
    return {each.names[0]: tuple(e.__name__ for e in each.events) for each in kinds} | _VERDICTS


def periods_of(presenter: AnyPresenter) -> tuple[HistoryFilter, ...]:
    return (SESSION, *(each for each in presenter.history_filters if each.tag))


def latest(stage: AnyStage, period: HistoryFilter) -> int:
    if period == SESSION:
        return stage.ledger.session.number
    tags = (tag.partition(":") for tag in stage.presenter.system.tags(stage.world))
    return next((int(number) for tag, _, number in tags if tag == period.tag), 0)


@lru_cache(maxsize=256)
def _vocabularies(presenter: AnyPresenter) -> tuple[Vocabulary[str], Vocabulary[HistoryFilter]]:
    """With no guessing at kinds: «бойлер» is a word to look for, not the start of «бой»."""
    kinds = {each.names[0]: each.names for each in (*presenter.history_filters, *_KINDS)}
    spellings = {title: kinds.get(title, (title,)) for title in kinds_of(presenter)}
    return (
        Vocabulary(spellings, prefixes=False, typos=False),
        Vocabulary({each: each.names for each in periods_of(presenter)}, prefixes=False),
    )


def read_selection(text: str, stage: AnyStage, cast: Cast, asker: int | None = None) -> Selection:
    """What is no name, kind, period or number is a word to look for, as is all that is quoted."""
    if len(text) > _LONGEST_QUERY:
        raise Invalid(f"Слишком длинный запрос: можно до {_LONGEST_QUERY} знаков.")
    scene, text = _without_scene(text, stage)
    if quoted := _QUOTED.findall(text):
        text = " ".join((_QUOTED.sub(" ", text), WORD, *quoted))
    words, chosen = Words(text), Selection(scene=scene)
    while words:
        try:
            chosen = _with_next(chosen, words, stage, cast, asker)
        except Ambiguous as doubt:
            kept = Selection(scene=scene).line
            options = ((label, f"{kept} {args}".strip()) for label, args in doubt.options)
            raise Ambiguous(doubt.question, options) from None
    if len(chosen.words) > _MOST_WORDS:
        raise Invalid(f"Слишком много слов для поиска: можно до {_MOST_WORDS}.")
    return chosen


def _without_scene(text: str, stage: AnyStage) -> tuple[Scene | None, str]:
    """It is taken out first, since its name may hold anything: quotes, «глава 2», a character."""
    words, scenes = Words(text), stage.world.scenes
    found = _SCENE.search(words.exposed)
    if not found or found["sought"]:
        return None, text
    if not scenes:
        raise Invalid("Сцен в этой игре пока нет. Мастер называет их командой /scene")
    words.skip_to(found.end())
    id = take_scene(words, {id: each.name for id, each in scenes.items()})
    others = f"{words.text[: found.start()]} {words.text[words.position :]}".strip()
    if id:
        return scenes[id], others
    typed = words.next_word
    if typed and not words.peek(_vocabularies(stage.presenter)[1]):
        question, others = f"Не знаю сцены {quote(typed)}. Какая нужна?", text[: found.start()]
    else:
        question = "Какая сцена?"
    recent = sorted(scenes.values(), key=lambda each: (each.topic is None, -each.id))
    raise Ambiguous(
        question,
        (
            (shortened(each.name), f"{SCENE} #{each.id} {others}".strip())
            for each in recent[:_MOST_PERIODS_OFFERED]
        ),
    )


def _with_next(
    chosen: Selection, words: Words, stage: AnyStage, cast: Cast, asker: int | None
) -> Selection:
    kinds, periods = _vocabularies(stage.presenter)
    if asker is not None and words.take_pattern(_MINE):
        return replace(chosen, characters=_once((*chosen.characters, *_own(stage, asker))))
    if (id := words.take_name(cast)) is not None:
        return replace(chosen, characters=_once((*chosen.characters, id)))
    if kind := words.take(kinds):
        return replace(chosen, kinds=_once((*chosen.kinds, kind)))
    if period := words.take(periods):
        return _with_period(chosen, period, words, stage)
    if words.take_pattern(_CHAPTER if chosen.number else _NUMBERED_CHAPTER):
        # Or «глава 2» would be a word to look for from the second action on.
        raise Invalid("Глав в этой игре нет. Назовите сессию или сцену: «сессия 1».")
    if chosen.number is None and (number := words.take_reference()):
        return replace(chosen, number=number)
    if words.take_keyword(WORD):
        sought = words.rest()
    else:
        found = words.take_pattern(_ANY_WORD)
        sought = words.text[found.start() : found.end()] if found else words.rest()
    bare = (word.strip(".,;:!?…()«»\"'") for word in sought.split())
    return replace(chosen, words=_once((*chosen.words, *filter(None, bare))))


def _own(stage: AnyStage, member: int) -> list[int]:
    """The dead too: their story is still their player's."""
    if own := [each.id for each in stage.world.characters.values() if each.owner == member]:
        return own
    raise Invalid("У вас нет персонажа в этой игре. Назовите чужого по имени или создайте: /char")


def _with_period(
    chosen: Selection, period: HistoryFilter, words: Words, stage: AnyStage
) -> Selection:
    title, last = period.names[0], latest(stage, period)
    words.take_pattern(_NUMERO)
    counted = words.take_number(0, _LAST_PERIOD)
    number = counted.value if counted else None
    if number is None and chosen.number:  # «2 сессия»
        number, chosen = chosen.number, replace(chosen, number=None)
    if number is None:
        recent = range(last, 0, -1)[:_MOST_PERIODS_OFFERED]
        more = " Для более ранней напишите номер в команде." * (last > len(recent))
        raise words.ask(f"{title}: какая по счёту?{more}", ((f"{title} {n}",) * 2 for n in recent))
    if not 0 < number <= last:
        raise Invalid(f"{quote(f'{title} {number}')} — такой нет. Последняя по счёту: {last}.")
    if chosen.periods.get(period, number) != number:
        raise Invalid(f"{title} названа дважды. Выберите одну.")
    return replace(chosen, periods=put(chosen.periods, period, number))


def _once(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
