"""A stake being put together by taps: the perks that count, if any, and the tap that rolls."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from domain.game.state import Request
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
from tgbot.game.request_cards import awaited_requests, terms_line
from tgbot.game.russian import action_number, dotted, lines, listed, signed
from tgbot.game.stage import Stage
from tgbot.game.verbs import button_verb
from tgbot.parsing.errors import Invalid
from tgbot.stakes.unseen import ask_if_unseen
from tgbot.stakes.vocabulary import STAKES
from tgbot.stakes.wording import STAKE_TITLES, modifier_label, percent, trait_text

MOST_TOGGLES = 50
WITH_PERK = "С перком…"
TOGGLES_FIRST = "perks"  # Ends the line of that button on a request.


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
    everyone: bool = False  # Its characters were called as «все», not by name.
    apart: bool = False  # Its player has said that it answers no request.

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
        return RequestStake(
            slip.characters, slip.stake, slip.traits, slip.modifiers, slip.reason, slip.everyone
        )
    if (
        slip.request is None
        and not slip.apart
        and (owed := awaited_requests(call, slip.characters[0]))
    ):
        return _ask_whether_requested(call, slip, slip.stake, owed)
    if not slip.perks_chosen and _optional(call.stage, slip, Kind.PERK):
        return _ask_perks(call, slip, slip.stake)
    if question := _ask_if_it_closes_unseen(call, slip):
        return question
    if slip.request is not None:
        return AnswerRequest(slip.request, slip.characters[0], slip.traits)
    return MakeStake(slip.characters[0], slip.stake, slip.traits, slip.modifiers, slip.reason)


def _ask_if_it_closes_unseen(call: Call[Campaign], slip: Slip) -> Ask | None:
    own = (each for each in call.stage.state.open_conflicts() if each.character in slip.characters)
    closed = [each for each in own if each.secret or not call.secret]
    if not closed:
        return None
    return ask_if_unseen(call, closed, "Новая ставка", Button("Всё равно поставить", slip.line))


def stake_label(stage: Stage[Campaign], stake: Stake) -> str:
    return f"{STAKES.title(stake)} {stage.state.threshold(stake)}+"


def pad_line(stake: Stake) -> str:
    """Pinned pads name a stake by the book's threshold, whatever the game's is now."""
    return f"stake {stake.threshold}+"


def perk_buttons(
    stage: Stage[Campaign], request: Request, characters: Iterable[int]
) -> list[Button]:
    """«Бросить» rolls at once, so the way to the toggles is a button of its own."""
    slip = Slip(tuple(characters), request=request.id)
    line = f"answer {request.id}" + f" #{slip.characters[0]}" * (len(slip.characters) == 1)
    return (
        [Button(WITH_PERK, f"{line} {TOGGLES_FIRST}")] if _optional(stage, slip, Kind.PERK) else []
    )


def _ask_stake(call: Call[Campaign], slip: Slip) -> Ask:
    stage = call.stage
    stakes = [
        Button(
            dotted(stake_label(stage, stake), _odds(stage, slip, stake)),
            replace(slip, stake=stake, perks_chosen=True, apart=True).line,
        )
        for stake in Stake
    ]
    if slip.for_others:
        toggles = _toggles(slip, _optional(stage, slip, Kind.MALUS))
        hint = " Малус, который мешает, отметьте заранее." if toggles else ""
        question = f"Какую ставку назначить?{hint}"
        return Ask(lines(_heading(stage, slip), question), toggles + keyboard(stakes, 1))
    requests = () if call.secret else stage.world.requests.values()
    owed = [each for each in requests if slip.characters[0] in each.awaited][-3:]
    return _menu(call, slip, owed, "Какая ставка?", stakes)


def _ask_whether_requested(
    call: Call[Campaign], slip: Slip, stake: Stake, owed: list[Request]
) -> Ask:
    label = dotted("Нет, отдельная ставка", _odds(call.stage, slip, stake))
    apart = Button(label, replace(slip, perks_chosen=True, apart=True).line)
    return _menu(call, slip, owed, "Это ответ мастеру?", [apart])


def _ask_perks(call: Call[Campaign], slip: Slip, stake: Stake) -> Ask:
    label = dotted("Бросить", _odds(call.stage, slip, stake))
    roll = Button(label, replace(slip, perks_chosen=True).line, "primary")
    return _menu(call, slip, [], "", [roll])


def _menu(
    call: Call[Campaign], slip: Slip, owed: list[Request], question: str, rolls: list[Button]
) -> Ask:
    """The toggles stand above the buttons that roll, so a stake with no perk takes one tap."""
    stage = call.stage
    kinds = (Kind.PERK, Kind.MALUS) if call.is_gm else (Kind.PERK,)
    optional = _optional(stage, slip, *kinds)
    text = lines(
        _heading(stage, slip),
        *(f"📣 Мастер ждёт ставку {action_number(r.id)}: {terms_line(stage, r)}" for r in owed),
        question,
        "Если что-то подходит к этому броску, сначала отметьте:" * bool(optional),
        *(f"• {trait_text(trait)}" for trait in optional if trait.note),
    )
    answers = [_answer_button(stage, slip, request) for request in owed]
    return Ask(text, _toggles(slip, optional) + keyboard(answers + rolls, 1))


def _answer_button(stage: Stage[Campaign], slip: Slip, request: Request) -> Button:
    """The request's terms are locked: of the slip, only the perks go with it."""
    stake = Stake(request.roll.trait)
    answer = Slip(slip.characters, stake, slip.traits, request=request.id, perks_chosen=True)
    label = dotted(f"Бросить {action_number(request.id)}", _odds(stage, answer, stake))
    return Button(label, answer.line, "primary")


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
    own = (term for term in terms if not is_counted(term, locked))
    bonus = sum(term.value for term in (*locked, *own)) + sum(slip.modifiers)
    threshold = request.roll.threshold if request else stage.state.threshold(stake)
    return f"{percent(chance(stake, bonus, threshold=threshold))}%"
