"""Making a stake: by the player's choice, or on terms that the GM has locked."""

import re
from collections.abc import Iterable
from dataclasses import replace

from domain.game.refusals import Refusal
from domain.game.requests import RequestAnswered, awaiting, request_rolls
from domain.game.roll import BY_GM, BY_PLAYER, Roll, Term
from domain.game.rolls import roll_d100
from domain.game.state import Request, name_key
from domain.game.turn import Command, GmCommand, Turn
from domain.stakes.conflicts import ConflictOpened, lapses, settled, supersedes
from domain.stakes.house_rules import ALL_COMBINE, PER_CHAPTER
from domain.stakes.odds import judge
from domain.stakes.sheets import NoSuchTrait
from domain.stakes.state import CLASS_REROLL, Attempt, Campaign, Conflict, Kind, Sheet, Stake, Trait


class MalusIsTheGms(Refusal): ...


class MakeStake(Command):
    can_be_secret = True

    character: int
    stake: Stake
    traits: tuple[str, ...] = ()  # Keys of perks and maluses.
    modifiers: tuple[int, ...] = ()
    reason: str = ""

    def decide(self, turn: Turn[Campaign]) -> None:
        turn.controlled(self.character)
        chooser = BY_GM if turn.by_gm else BY_PLAYER
        unread = (trait.key for trait in _hidden_in(turn, self.character, self.reason))
        terms = _invoked(turn, self.character, (*self.traits, *unread))
        terms += tuple(Term(chooser, value) for value in self.modifiers)
        _open(turn, replace(_terms(turn, self.stake, terms, self.reason), character=self.character))


class RequestStake(GmCommand):
    """A perk or a malus counts only for those who have it."""

    characters: tuple[int, ...]
    stake: Stake
    traits: tuple[str, ...] = ()
    modifiers: tuple[int, ...] = ()
    reason: str = ""
    everyone: bool = False  # They were called as «все», not by name.

    def decide(self, turn: Turn[Campaign]) -> None:
        traits = [self._trait(turn, key) for key in dict.fromkeys(self.traits)]
        hidden = [trait for trait in traits if not self._is_public(turn, trait)]
        terms = [term_of(trait) for trait in traits if trait not in hidden]
        terms += [Term(BY_GM, value) for value in self.modifiers]
        for who in self.characters:
            hidden += _hidden_in(turn, who, self.reason)
        hidden_terms = tuple(map(term_of, {trait.key: trait for trait in hidden}.values()))
        roll = _terms(turn, self.stake, terms, self.reason)
        request_rolls(turn, self.characters, roll, hidden_terms, everyone=self.everyone)

    def _trait(self, turn: Turn[Campaign], key: str) -> Trait:
        """Its value is left to each sheet if they differ, or if the card must not show it."""
        owners = {who: t for who in self.characters if (t := turn.state.sheet(who).find(key))}
        trait = next(iter(owners.values()), None)
        if trait is None or trait.kind.gives_rerolls:
            raise NoSuchTrait(self.characters[0])
        shown = all(
            t.value == trait.value and not turn.character(who).hidden for who, t in owners.items()
        )
        return trait if shown else replace(trait, value=0)

    def _is_public(self, turn: Turn[Campaign], trait: Trait) -> bool:
        visible = (who for who in self.characters if not turn.character(who).hidden)
        return any(turn.state.sheet(who).find(trait.key) for who in visible)


class AnswerRequest(Command):
    request: int
    character: int
    traits: tuple[str, ...] = ()

    def decide(self, turn: Turn[Campaign]) -> None:
        request = awaiting(turn, self.request, self.character)
        locked = requested_terms(request, turn.state.sheet(self.character))
        own = _invoked(turn, self.character, self.traits)
        terms = locked + tuple(term for term in own if not is_counted(term, locked))
        turn.scene = request.scene
        asked = replace(request.roll, character=self.character, terms=terms)
        roll = _open(turn, asked, request=request.id)
        turn.emit(RequestAnswered(self.character, self.request, roll))


def term_of(trait: Trait) -> Term:
    return Term(trait.kind.value, trait.value, trait.name)


def is_counted(term: Term, terms: Iterable[Term]) -> bool:
    return any((each.kind, each.name) == (term.kind, term.name) for each in terms)


def requested_terms(request: Request, sheet: Sheet) -> tuple[Term, ...]:
    """What a request adds to the dice of the character with this sheet."""
    terms = []
    hidden = (term for term in request.hidden_terms if not is_counted(term, request.roll.terms))
    for term in (*request.roll.terms, *hidden):
        if term.kind == BY_GM:
            terms.append(term)
        elif trait := sheet.find(Trait(Kind(term.kind), term.name).key):
            terms.append(replace(term, value=term.value or trait.value))
    return tuple(terms)


def _hidden_in(turn: Turn[Campaign], character: int, reason: str) -> list[Trait]:
    """The group's commands cannot read a hidden sheet, so its traits arrive inside the reason.

    As with any sheet, a perk counts at the start, and a malus anywhere.
    """
    if not turn.character(character).hidden:
        return []
    before = {Kind.PERK: "^", Kind.MALUS: r"(?<!\w)"}
    return [
        replace(trait, value=0)
        for trait in turn.state.sheet(character).of_kind(*before)
        if re.search(
            rf"{before[trait.kind]}{re.escape(name_key(trait.name))}(?!\w)", name_key(reason)
        )
    ]


def _terms(turn: Turn[Campaign], stake: Stake, terms: Iterable[Term], reason: str) -> Roll:
    threshold = turn.state.threshold(stake)
    return Roll(trait=stake.value, terms=tuple(terms), threshold=threshold, reason=reason)


def _invoked(turn: Turn[Campaign], character: int, keys: Iterable[str]) -> tuple[Term, ...]:
    terms = []
    for key in dict.fromkeys(keys):
        trait = turn.state.sheet(character).find(key)
        if trait is None or trait.kind.gives_rerolls:
            raise NoSuchTrait(character)
        if trait.kind is Kind.MALUS and not turn.by_gm:
            raise MalusIsTheGms
        terms.append(term_of(trait))
    return tuple(terms)


def _open(turn: Turn[Campaign], terms: Roll, *, request: int = 0) -> Roll:
    assert terms.character is not None
    roll = roll_d100(turn, terms, judge(Stake(terms.trait), terms.threshold))
    learned = turn.state.sheet(terms.character).of_kind(Kind.SKILL, Kind.ABILITY)
    conflict = Conflict(
        id=turn.number,
        character=terms.character,
        scene=turn.scene,
        attempts=(Attempt(roll),),
        sources=(CLASS_REROLL, *(replace(trait, note="") for trait in learned)),
        all_combine=bool(turn.house_rule(ALL_COMBINE)),
        per_chapter=bool(turn.house_rule(PER_CHAPTER)),
        step=turn.number,
        request=request,
        confidant=turn.confidant if turn.secret else None,
    )
    closed = lapses(turn.state, lambda old: supersedes(conflict, old))
    turn.emit(ConflictOpened(conflict.character, settled(turn, conflict)), *closed)
    return roll
