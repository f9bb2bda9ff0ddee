"""What the shared commands know of how «Тюрячка» speaks."""

from collections.abc import Iterable
from types import MappingProxyType
from typing import Any

from domain.game.characters import CharacterCreated
from domain.game.events import Event
from domain.game.roll import BY_GM, BY_PLAYER, Roll, Term
from domain.game.state import Deadline, Request
from domain.game.system import Owed
from domain.prison.attacks import AttackMade
from domain.prison.authority import AuthorityChanged
from domain.prison.body import Peril
from domain.prison.castes import CasteChanged, CollaborationMarked
from domain.prison.cold import Chilled, Sheltered, Warmed
from domain.prison.fights import FightDescribed, FightEnded, FightJoined, FightStarted, SidesChanged
from domain.prison.health import HealthLost, HealthRestored, Stabilised
from domain.prison.offences import (
    CELL_TERM,
    OffenceCounted,
    OffenceForgiven,
    ReleasedFromCell,
    SentToCell,
    ZashkvarApplied,
)
from domain.prison.rolling import Attempt, Purpose, odds
from domain.prison.rounds import RoundPlayed
from domain.prison.state import Prison, Stat
from domain.prison.system import PICK, PRISON
from domain.prison.weapons import WeaponEvent
from tgbot.game.cards import Button, Card
from tgbot.game.challenge_cards import decline
from tgbot.game.presenter import HistoryFilter, Presenter
from tgbot.game.roll_terms import NO_STAT
from tgbot.game.russian import action_number
from tgbot.game.stage import Stage
from tgbot.game.telling import tell
from tgbot.game.verbs import verbs_in
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.prison import (
    cell,
    chances,
    characters,
    cold,
    fight_text,
    fights,
    health,
    influence,
    offences,
    picks,
    relief,
    reports,
    roll_text,
    rolls,
    sides,
    standing,
    versus,
    weapons,
)
from tgbot.prison.attempts import written
from tgbot.prison.fight_cards import round_card
from tgbot.prison.rule_pages import HOUSE_RULES, PAGES
from tgbot.prison.sheet import gm_controls, party_line, sheet_buttons, sheet_lines, tracks
from tgbot.prison.synonyms import SYNONYMS, strike, wriggle
from tgbot.prison.vocabulary import DIFFICULTIES, KEYWORDS, NUMBERS, STATS, TERMS

_DEADLINES: dict[str, str] = {
    Peril.BLEEDING: "смерть от ран",
    Peril.FREEZING: "КАРАЧУН",
    Peril.FROZEN: "смерть от холода",
    CELL_TERM: "конец карцера",
}


class PrisonPresenter(Presenter[Prison]):
    system = PRISON
    names = ("Тюрячка", "prison", "тюрьма")
    blurb = "Тюремная жизнь на к100: касты, авторитет, драки, раны и мороз."
    verbs = (
        *verbs_in(rolls, characters, versus, influence, fights, weapons, health, cold),
        *verbs_in(chances, standing, offences, cell, picks, sides, relief),
        *verbs_in(strike, wriggle, decline),
    )
    synonyms = SYNONYMS
    terms = TERMS
    keywords = KEYWORDS
    rule_pages = PAGES
    house_rules = HOUSE_RULES
    limit_names = MappingProxyType({"fighters": "бойцов в одном бою"})
    secret_verbs = MappingProxyType({"weapon": "Оружие"})
    history_filters = (
        HistoryFilter(("Раны", "здоровье", "лечение"), (HealthLost, HealthRestored, Stabilised)),
        HistoryFilter(("Холод", "морозко"), (Chilled, Warmed, Sheltered)),
        HistoryFilter(
            ("Бои", "бой", "драки"),
            (
                *(FightStarted, FightDescribed, FightJoined, SidesChanged),
                *(RoundPlayed, AttackMade, FightEnded),
            ),
        ),
        HistoryFilter(("Оружие",), tuple(WeaponEvent.__subclasses__())),
        HistoryFilter(("Авторитет",), (AuthorityChanged,)),
        HistoryFilter(("Косяки", "западло", "режим"), (OffenceCounted, OffenceForgiven)),
        HistoryFilter(("Касты", "зашквар"), (CasteChanged, CollaborationMarked, ZashkvarApplied)),
        HistoryFilter(("Карцер",), (SentToCell, ReleasedFromCell)),
    )
    milestones = (ZashkvarApplied, SentToCell, CasteChanged, FightStarted)
    veiled_events = MappingProxyType(
        {
            HealthLost.__name__: "🩸 рана",
            HealthRestored.__name__: "раны заживают",
            Chilled.__name__: "мёрзнет",
            Warmed.__name__: "согревается",
            AuthorityChanged.__name__: "авторитет изменился",
            OffenceCounted.__name__: "косяк засчитан",
            OffenceForgiven.__name__: "косяк прощён",
        }
    )

    sheet = staticmethod(sheet_lines)
    sheet_buttons = staticmethod(sheet_buttons)
    party_line = staticmethod(party_line)
    gm_controls = staticmethod(gm_controls)
    tracks = staticmethod(tracks)
    roll_title = staticmethod(roll_text.roll_title)
    roll_headline = staticmethod(roll_text.roll_headline)
    roll_remark = staticmethod(roll_text.roll_remark)
    pad = staticmethod(rolls.pad)
    request_buttons = staticmethod(rolls.request_buttons)
    cards = staticmethod(reports.cards)
    popup = staticmethod(reports.popup)

    def term_label(self, roll: Roll, term: Term) -> str:
        return roll_text.term_label(self.glossary, roll, term)

    def number_names(self, stage: Stage[Prison], character: int | None) -> Vocabulary[str]:
        return self.glossary.of(NUMBERS)

    def number_title(self, key: str) -> str:
        return self.glossary.of(NUMBERS).title(key)

    def roll_words(self, stage: Stage[Prison]) -> Iterable[Vocabulary[Any]]:
        return self.glossary.of(STATS), DIFFICULTIES

    def roll_again(self, stage: Stage[Prison], roll: Roll) -> str:
        if roll.purpose != Purpose.CHECK:
            return ""
        modifiers = tuple(term.value for term in roll.terms if term.kind in (BY_PLAYER, BY_GM))
        attempt = Attempt(Stat(roll.trait) if roll.trait else None, roll.threshold, modifiers)
        return f"roll {written(attempt, f'#{roll.character}', '' if roll.trait else NO_STAT)}"

    def retell(self, stage: Stage[Prison], events: Iterable[Event]) -> Iterable[str]:
        events = tuple(events)
        if any(isinstance(event, CharacterCreated) for event in events):
            return (characters.first_entry(stage, event) or tell(event, stage) for event in events)
        return fight_text.retell(stage, events)

    def request_label(self, request: Request) -> str:
        wriggle = request.roll.purpose == Purpose.WRIGGLE
        return "Выкрутиться" if wriggle else super().request_label(request)

    def request_odds(self, stage: Stage[Prison], request: Request, character: int) -> int:
        return odds(stage.world, character, request.roll)

    def deadline_title(self, deadline: Deadline) -> str:
        return _DEADLINES[deadline.kind]

    def owed_text(self, owed: Owed) -> str:
        return "ход в бою" if owed.kind == PICK else f"ответ на вызов {action_number(owed.id)}"

    def owed_buttons(self, stage: Stage[Prison], owed: Owed) -> Iterable[Button]:
        who = owed.character
        if owed.kind != PICK:
            return (Button("Бросить", f"oppose {owed.id}", about=who),)
        at = f"{owed.id} {stage.state.fights[owed.id].round}"
        pick = Button("Ход", f"moves {at} #{who}", about=who)
        return pick, Button("Пропустить", f"skippicks {at}")

    def skip_line(self, stage: Stage[Prison], owed: Owed) -> str:
        return f"skippicks {owed.id} {owed.round}"

    def open_cards(self, stage: Stage[Prison]) -> Iterable[Card]:
        yield from (round_card(stage, fight) for fight in stage.state.fights.values())
        yield from (versus.challenge_card(stage, each) for each in stage.state.challenges.values())


PRISON_PRESENTER = PrisonPresenter()
