"""What the shared commands know of how a game with its own rules speaks."""

from collections.abc import Iterable
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from domain.game.roll import Roll
from domain.game.state import Deadline, Request, World
from domain.game.system import Owed
from domain.own.editions import RulesChosen, RulesReplaced
from domain.own.rerolls import RollRetaken
from domain.own.rulebook.model import Named, Rulebook
from domain.own.state import NO_RULES, OwnGame
from domain.own.system import OWN
from domain.own.tracks import NumbersWritten, StateEntered, StateLeft, TrackMoved
from tgbot.game.cards import Button, Card
from tgbot.game.challenge_cards import decline
from tgbot.game.glossary import BookTerm
from tgbot.game.presenter import HistoryFilter, Presenter, RulePage
from tgbot.game.russian import action_number
from tgbot.game.stage import Stage
from tgbot.game.verbs import verbs_in
from tgbot.own import (
    attempts,
    chances,
    characters,
    editions,
    reports,
    rerolls,
    roll_text,
    rolls,
    sheet,
    tracks,
    versus,
)
from tgbot.own.examples import with_examples
from tgbot.own.menus import chance_for, whole_percent
from tgbot.own.names import Kind, as_commands, label, lexicon, spellings_of, term_key
from tgbot.own.pages import HOW_TO_WRITE, pages_of
from tgbot.own.rulebook_text import name_text
from tgbot.parsing.vocabulary import Keywords, Vocabulary


class OwnPresenter(Presenter[OwnGame]):
    system = OWN
    names: tuple[str, ...] = ("Свободная", "свои правила", "своя система", "own")
    blurb = "Ваша система: выберите, как бросать кубики, или пришлите свои правила файлом."
    verbs = verbs_in(
        rolls, characters, tracks, versus, rerolls, chances, editions, attempts, decline
    )
    rule_pages: tuple[RulePage, ...] = (HOW_TO_WRITE,)
    history_filters = (
        HistoryFilter(("Шкалы", "раны", "урон"), (TrackMoved,)),
        HistoryFilter(("Состояния",), (StateEntered, StateLeft)),
        HistoryFilter(("Характеристики",), (NumbersWritten,)),
        HistoryFilter(("Перебросы",), (RollRetaken,)),
        HistoryFilter(("Правила",), (RulesChosen, RulesReplaced)),
    )
    milestones = (RulesReplaced, StateEntered)
    limit_names = MappingProxyType({"numbers": "чисел на листе", "changes": "перемен за раз"})
    veiled_events = MappingProxyType({TrackMoved.__name__: "шкала изменилась"})

    sheet_buttons = staticmethod(sheet.sheet_buttons)
    party_line = staticmethod(sheet.party_line)
    gm_controls = staticmethod(sheet.gm_controls)
    pad = staticmethod(rolls.pad)
    roll_title = staticmethod(roll_text.roll_title)
    roll_headline = staticmethod(roll_text.roll_headline)
    roll_remark = staticmethod(roll_text.roll_remark)
    judged_dice = staticmethod(roll_text.judged_dice)
    retell = staticmethod(reports.retell)
    cards = staticmethod(reports.cards)
    whisper = staticmethod(reports.whisper)
    beside_rules = staticmethod(editions.beside_rules)
    opening = staticmethod(editions.opening)
    tracks = staticmethod(sheet.tracks)
    sheet = staticmethod(sheet.sheet_lines)

    def __init__(self, rules: Rulebook = NO_RULES) -> None:
        self._rules = rules

    def for_game(self, world: World[OwnGame]) -> Presenter[OwnGame]:
        book = _for_rules(world.system.rules) if world.system.edition else OWN_PRESENTER
        return Presenter.for_game(book, world)

    def number_names(self, stage: Stage[OwnGame], character: int | None) -> Vocabulary[str]:
        return lexicon(stage).numbers

    def number_title(self, key: str) -> str:
        return name_text(label(self.glossary, key))

    def roll_words(self, stage: Stage[OwnGame]) -> Iterable[Vocabulary[Any]]:
        names = lexicon(stage)
        return names.rolls, names.numbers, names.levels

    def roll_again(self, stage: Stage[OwnGame], roll: Roll) -> str:
        if roll.purpose:
            return ""
        return attempts.written(
            attempts.attempt_of(roll), "roll", f"#{roll.character}", no_stat=True
        )

    def request_odds(self, stage: Stage[OwnGame], request: Request, character: int) -> int | None:
        buttons = sum(len(each.awaited) for each in stage.world.requests.values())
        return whole_percent(chance_for(stage, character, request.roll, buttons))

    def deadline_title(self, deadline: Deadline) -> str:
        return tracks.deadline_title(self._rules, deadline)

    def owed_text(self, owed: Owed) -> str:
        return f"ответ на вызов {action_number(owed.id)}"

    def owed_buttons(self, stage: Stage[OwnGame], owed: Owed) -> Iterable[Button]:
        return (Button("Бросить", f"oppose {owed.id}", about=owed.character),)

    def open_cards(self, stage: Stage[OwnGame]) -> Iterable[Card]:
        return (versus.challenge_card(stage, each) for each in stage.state.challenges.values())


@lru_cache(maxsize=256)
def _for_rules(rules: Rulebook) -> OwnPresenter:
    presenter = OwnPresenter(rules)
    presenter.names = (rules.title or "Свои правила",)
    presenter.rule_pages = tuple(pages_of(rules))
    # What each name does when it is typed as a command.
    numbers: dict[Named, str] = {each: f"roll {Kind.NUMBER.tag(each.name)}" for each in rules.stats}
    numbers |= {each: tracks.verb_of(each.name) for each in rules.tracks}
    commands = numbers | {each: f"roll {Kind.ROLL.tag(each.name)}" for each in rules.rolls}
    presenter.synonyms = {
        line: ", ".join(names) for each, line in commands.items() if (names := as_commands(each))
    }
    presenter.terms = {
        term_key(each.name): BookTerm((each.name, *each.aliases), line)
        for each, line in numbers.items()
    }
    presenter.keywords = (Keywords(spellings_of(rules.rolls)),)
    taken = {name for verb in presenter.verbs for name in verb.names}
    presenter.verbs = (
        *(with_examples(verb, rules) for verb in presenter.verbs),
        *(verb for track in rules.tracks for verb in tracks.verbs_of(track, taken)),
    )
    return presenter


OWN_PRESENTER = OwnPresenter()
