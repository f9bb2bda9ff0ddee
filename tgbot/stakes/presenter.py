"""What the shared commands know of how «Ставки» speaks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from types import MappingProxyType
from typing import Any

from domain.game.characters import CharacterCreated
from domain.game.events import Event
from domain.game.roll import Roll, Term
from domain.game.rolls import RollRevealed
from domain.game.state import Request, World
from domain.game.system import Owed
from domain.stakes.betting import requested_terms
from domain.stakes.chapters import ChapterStarted, PlotStarted
from domain.stakes.conflicts import ConflictLapsed, ConflictOpened, ConflictRevealed, ConflictStep
from domain.stakes.odds import chance
from domain.stakes.rerolls import REROLL, ConflictRerolled
from domain.stakes.rulings import RerollVetoed
from domain.stakes.sheets import ClassChosen, LevelChanged, TraitChanged
from domain.stakes.state import BOOK_THRESHOLDS, Campaign, Conflict, Gauge, Stake, Thresholds
from domain.stakes.system import STAKES
from domain.stakes.tracks import TrackChanged
from tgbot.game.cards import Button, Card, Keyboard, keyboard
from tgbot.game.presenter import HistoryFilter, Presenter, Track
from tgbot.game.reports import ordinary_cards, undone_card, undone_in
from tgbot.game.russian import action_number, dotted
from tgbot.game.stage import Report, Stage
from tgbot.game.verbs import verbs_in
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.stakes import (
    betting,
    chances,
    chapters,
    characters,
    conflicts,
    editor,
    growth,
    slips,
    tracks,
)
from tgbot.stakes.conflict_cards import (
    conflict_card,
    conflict_popup,
    final_verdict,
    forgotten_terms,
    news,
)
from tgbot.stakes.rule_pages import HOUSE_RULES, RULE_PAGES
from tgbot.stakes.sheet_text import creation_card, party_line, sheet_buttons, sheet_lines
from tgbot.stakes.synonyms import SYNONYMS
from tgbot.stakes.thresholds import THRESHOLDS, with_thresholds
from tgbot.stakes.vocabulary import GAUGES, KEYWORDS, TERMS, number_names
from tgbot.stakes.vocabulary import STAKES as STAKE_WORDS
from tgbot.stakes.wording import STAKE_TITLES, percent


class StakesPresenter(Presenter[Campaign]):
    system = STAKES
    names = ("Ставки", "stakes")
    blurb = "Малая, большая или олл-ин: к100 на выбранный риск, с перебросами за класс и навыки."
    verbs = verbs_in(
        *(betting.stake, betting.roll, conflicts.reroll, characters.char, betting.check),
        *(tracks, chapters, characters, growth, conflicts, betting, chances, slips, editor),
    )
    synonyms = SYNONYMS
    settings = (THRESHOLDS,)
    terms = TERMS
    keywords = KEYWORDS
    rule_pages = RULE_PAGES
    house_rules = HOUSE_RULES
    history_filters = (
        HistoryFilter(("Глава",), tag="chapter"),
        HistoryFilter(("Ставки", "конфликты"), (ConflictOpened,)),
        HistoryFilter(("Перебросы",), (ConflictRerolled, RerollVetoed)),
        HistoryFilter(("Раны", "урон", "стресс", "жс", "пс"), (TrackChanged,)),
        HistoryFilter(("Черты", "навыки", "уровни"), (ClassChosen, LevelChanged, TraitChanged)),
    )
    milestones = (ChapterStarted, PlotStarted, LevelChanged)
    limit_names = MappingProxyType({"traits": "черт у персонажа"})
    veiled_events = MappingProxyType({TrackChanged.__name__: "состояние изменилось"})

    sheet = staticmethod(sheet_lines)
    sheet_buttons = staticmethod(sheet_buttons)
    party_line = staticmethod(party_line)
    answer_verdict = staticmethod(final_verdict)

    def for_game(self, world: World[Campaign]) -> Presenter[Campaign]:
        named, thresholds = super().for_game(world), world.system.thresholds
        return named if thresholds == BOOK_THRESHOLDS else _with_thresholds(named, thresholds)

    def gm_controls(self, stage: Stage[Campaign], character: int) -> Keyboard:
        controls = {
            self.glossary.label(Gauge.VITALITY, "Жизненная сила"): "vitality",
            self.glossary.label(Gauge.SANITY, "Стойкость"): "sanity",
            "Назначить ставку": "check",
            "Сделать ставку": "stake",
            "Уровень": "level",
            "Класс и черты": "trait",
        }
        return keyboard(
            (Button(text, f"{name} #{character}") for text, name in controls.items()), 2
        )

    def pad(self, stage: Stage[Campaign]) -> Keyboard:
        buttons = (
            Button(
                dotted(
                    slips.stake_label(stage, stake),
                    f"{percent(chance(stake, threshold=threshold))}%",
                ),
                slips.pad_line(stake),
                debounced=True,
            )
            for stake, threshold in zip(Stake, stage.state.thresholds, strict=True)
        )
        return keyboard((*buttons, Button(slips.WITH_PERK, "stake")), 1)

    def roll_title(self, stage: Stage[Campaign], roll: Roll) -> str:
        return STAKE_TITLES[Stake(roll.trait)]

    def number_names(self, stage: Stage[Campaign], character: int | None) -> Vocabulary[str]:
        return number_names(stage.state.sheet(character or 0).traits, self.glossary)

    def number_title(self, key: str) -> str:
        return key.partition(":")[2] or number_names((), self.glossary).title(key)

    def roll_words(self, stage: Stage[Campaign]) -> Iterable[Vocabulary[Any]]:
        return (STAKE_WORDS,)

    def roll_again(self, stage: Stage[Campaign], roll: Roll) -> str:
        return f"stake #{roll.character} {STAKE_WORDS.title(Stake(roll.trait))}"

    def roll_headline(self, stage: Stage[Campaign], roll: Roll) -> str:
        title = "Переброс" if roll.purpose == REROLL else self.roll_title(stage, roll)
        return dotted(title, roll.reason)

    def request_odds(self, stage: Stage[Campaign], request: Request, character: int) -> int:
        terms = requested_terms(request, stage.state.sheet(character))
        asked, bonus = request.roll, sum(term.value for term in terms)
        return percent(chance(Stake(asked.trait), bonus, threshold=asked.threshold))

    def request_buttons(self, stage: Stage[Campaign], request: Request) -> Keyboard:
        return keyboard(slips.perk_buttons(stage, request, request.awaited))

    def answer_buttons(
        self, stage: Stage[Campaign], request: Request, character: int
    ) -> Iterable[Button]:
        buttons = slips.perk_buttons(stage, request, (character,))
        return (replace(button, about=character) for button in buttons)

    def answer_in_play(self, stage: Stage[Campaign], request: Request, character: int) -> bool:
        opened = stage.state.open_conflicts()
        return any((each.request, each.character) == (request.id, character) for each in opened)

    def tracks(self, stage: Stage[Campaign], character: int) -> Iterable[Track]:
        sheet = stage.state.sheet(character)
        for gauge in Gauge:
            track = sheet.track(gauge)
            yield Track(self.glossary.of(GAUGES).title(gauge), track.current, (0, track.greatest))
        yield Track("Пул", stage.state.pool(character), (0, sheet.level))

    def owed_text(self, owed: Owed) -> str:
        return f"перебросить или принять провал {action_number(owed.id)}"

    def owed_buttons(self, stage: Stage[Campaign], owed: Owed) -> Iterable[Button]:
        yield Button("Перебросить", f"reroll #{owed.character}", about=owed.character)
        yield Button("Принять", f"accept {owed.id}", about=owed.character)
        yield Button("Закрыть", f"closeconflict {owed.id}", about=owed.character)

    def skip_line(self, stage: Stage[Campaign], owed: Owed) -> str:
        return f"closeconflict {owed.id}"

    def known_terms(self, stage: Stage[Campaign], roll: Roll) -> Iterable[Term]:
        return forgotten_terms(stage, roll.character or 0, roll.terms)

    def retell(self, stage: Stage[Campaign], events: Iterable[Event]) -> Iterable[str]:
        """A revealed conflict shows the revealed roll among its other dice."""
        told = list(events)
        if any(isinstance(event, ConflictRevealed) for event in told):
            told = [event for event in told if not isinstance(event, RollRevealed)]
        return super().retell(stage, told)

    def cards(self, report: Report[Campaign]) -> list[Card] | None:
        action, stage = report.action, report.after
        if action.first(CharacterCreated):
            return [creation_card(action, stage)]
        edits = [replace(conflict_card(stage, each), refresh=True) for each in _closed(report)]
        opened = (each for each in undone_in(report) if each.first(ConflictOpened))
        edits += (undone_card(each, report, f"conflict.{each.number}") for each in opened)
        if step := action.first(ConflictStep):
            card = conflict_card(stage, step.conflict)
            card = replace(card, anew=isinstance(step, ConflictOpened))
            return [card, *filter(None, [news(report)]), *edits]
        return ordinary_cards(report) + edits

    def open_cards(self, stage: Stage[Campaign]) -> Iterable[Card]:
        return (conflict_card(stage, conflict) for conflict in stage.state.open_conflicts())

    def whisper(self, report: Report[Campaign]) -> str:
        return tracks.emptied_in_hiding(report.action, report.after)

    def popup(self, report: Report[Campaign]) -> str | None:
        step = report.action.first(ConflictStep)
        return conflict_popup(report.after, step.conflict) if step else None


@lru_cache(maxsize=256)
def _with_thresholds(presenter: Presenter[Campaign], thresholds: Thresholds) -> Presenter[Campaign]:
    return presenter.reworded(partial(with_thresholds, thresholds))


def _closed(report: Report[Campaign]) -> Iterator[Conflict]:
    """Those that the action closed in passing, or that an undo left closed in another way."""
    yield from (event.conflict for event in report.action.all(ConflictLapsed))
    if report.corrected:
        before = report.before.state.conflicts
        after = report.after.state.conflicts.values()
        yield from (each for each in after if each.ending and each != before.get(each.id))


STAKES_PRESENTER = StakesPresenter()
