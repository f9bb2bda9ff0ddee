"""A stake being put together by taps: its size, then the perks that count, then «Бросить»."""

from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from domain.game.turn import Command
from domain.game.value import Value
from domain.stakes.betting import (
    AnswerRequest,
    MakeStake,
    RequestStake,
    is_counted,
    requested_terms,
    term_of,
)
from domain.stakes.odds import chance
from domain.stakes.state import Campaign, Kind, Stake, Trait
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Keyboard, Result, keyboard
from tgbot.game.russian import dotted, lines, listed, signed
from tgbot.game.stage import Stage
from tgbot.game.verbs import button_verb
from tgbot.parsing.errors import Invalid
from tgbot.stakes.vocabulary import STAKES
from tgbot.stakes.wording import STAKE_TITLES, modifier_label, percent, trait_text

MOST_TOGGLES = 50


class Slip(Value):
    """Travels as JSON in the stored lines of a menu."""

    characters: tuple[int, ...]
    stake: Stake | None = None
    traits: tuple[str, ...] = ()
    modifiers: tuple[int, ...] = ()
    reason: str = ""
    for_others: bool = False  # A GM's `/check`.
    request: int | None = None  # The one that it answers.
    perks_chosen: bool = False

    @property
    def line(self) -> str:
        return f"slip {_SLIPS.dump_json(self, exclude_defaults=True).decode()}"

    def toggled(self, key: str) -> "Slip":
        others = tuple(each for each in self.traits if each != key)
        return replace(self, traits=others if key in self.traits else (*others, key))


_SLIPS = TypeAdapter(Slip)


@button_verb("slip")
def slip_verb(call: Call[Campaign]) -> Result:
    try:
        return next_step(call, _SLIPS.validate_json(call.args))
    except ValidationError:
        raise Invalid("Это меню устарело. Сделайте ставку заново.") from None


def next_step(call: Call[Campaign], slip: Slip) -> Command | Ask:
    if slip.stake is None:
        return _ask_stake(call, slip)
    if slip.for_others:
        return RequestStake(slip.characters, slip.stake, slip.traits, slip.modifiers, slip.reason)
    if not slip.perks_chosen and _optional(call.stage, slip, Kind.PERK):
        return _ask_perks(call, slip, slip.stake)
    if slip.request is not None:
        return AnswerRequest(slip.request, slip.characters[0], slip.traits)
    return MakeStake(slip.characters[0], slip.stake, slip.traits, slip.modifiers, slip.reason)


def stake_label(stake: Stake) -> str:
    return f"{STAKES.title(stake)} {stake.threshold}+"


def _ask_stake(call: Call[Campaign], slip: Slip) -> Ask:
    stage = call.stage
    stakes = [
        Button(
            dotted(stake_label(stake), _odds(stage, slip, stake)), replace(slip, stake=stake).line
        )
        for stake in Stake
    ]
    if slip.for_others:
        toggles = _toggles(slip, _optional(stage, slip, Kind.MALUS))
        hint = " Малус, который мешает, отметьте заранее." if toggles else ""
        question = f"Какую ставку назначить?{hint}"
        return Ask(lines(_heading(stage, slip), question), toggles + keyboard(stakes, 1))
    asked = [
        Button(
            f"📣 Проверка №{id}: {STAKES.title(Stake(request.roll.trait))}", f"answer {id} #{who}"
        )
        for id, request in list(stage.world.requests.items())[-3:]
        for who in request.awaited
        if who in slip.characters and not call.secret
    ]
    return Ask(lines(_heading(stage, slip), "Какая ставка?"), keyboard(asked + stakes, 1))


def _ask_perks(call: Call[Campaign], slip: Slip, stake: Stake) -> Ask:
    kinds = (Kind.PERK, Kind.MALUS) if call.is_gm else (Kind.PERK,)
    optional = _optional(call.stage, slip, *kinds)
    label = dotted("Бросить", _odds(call.stage, slip, stake))
    roll = Button(label, replace(slip, perks_chosen=True).line, "primary")
    text = lines(
        _heading(call.stage, slip),
        "Отметьте, что подходит к этому броску:",
        *(f"• {trait_text(trait)}" for trait in optional if trait.note),
    )
    return Ask(text, (*_toggles(slip, optional), (roll,)))


def _heading(stage: Stage[Campaign], slip: Slip) -> str:
    title = STAKE_TITLES[slip.stake] if slip.stake else ""
    modifiers = " ".join(map(signed, slip.modifiers))
    return dotted(listed(map(stage.title, slip.characters)), title, modifiers, slip.reason)


def _optional(stage: Stage[Campaign], slip: Slip, *kinds: Kind) -> list[Trait]:
    """The traits with a modifier that the GM's request has not put in already."""
    request = stage.world.requests.get(slip.request or 0)
    found = {
        trait.key: trait
        for sheet in map(stage.state.sheet, slip.characters)
        for trait in sheet.of_kind(*kinds)
        if trait.value
        and not (request and is_counted(term_of(trait), requested_terms(request, sheet)))
    }
    return list(found.values())[:MOST_TOGGLES]


def _toggles(slip: Slip, traits: list[Trait]) -> Keyboard:
    def label(trait: Trait) -> str:
        return modifier_label(trait.name, trait.value, "✅" if trait.key in slip.traits else "⬜")

    return keyboard((Button(label(trait), slip.toggled(trait.key).line) for trait in traits), 2)


def _odds(stage: Stage[Campaign], slip: Slip, stake: Stake) -> str:
    if len(slip.characters) > 1 or stage.veiled(slip.characters[0]):
        return ""
    sheet = stage.state.sheet(slip.characters[0])
    terms = (term_of(trait) for key in slip.traits if (trait := sheet.find(key)))
    request = stage.world.requests.get(slip.request or 0)
    locked = requested_terms(request, sheet) if request else ()
    bonus = sum(term.value for term in (*locked, *terms)) + sum(slip.modifiers)
    return f"{percent(chance(stake, bonus))}%"
