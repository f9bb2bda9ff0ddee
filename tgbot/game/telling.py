"""Three open tables of wording. Each feature registers its own events and refusals.

@tell.register
def _(event: HealthLost, stage: AnyStage) -> str: ...
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import singledispatch
from typing import Any

from domain.game.deadlines import DeadlineEvent
from domain.game.events import Action, Event, NumbersVeiled
from domain.game.fold import HistoryCorrected, replaced_by
from domain.game.off_stage import CharacterBroughtOn
from domain.game.refusals import Refusal
from domain.game.sessions import ClocksStarted, SessionStarted
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Card, Keyboard, keyboard, shortened
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.markup import with_folded_last

_MOST_OFFERS = 40


@singledispatch
def tell(event: Event, stage: AnyStage) -> str:
    """The event in words, for its card, the history and the chronicle alike.

    The stage may be from long after the event: take names from it, and numbers from the event.
    """
    return ""


@singledispatch
def offer(event: Event, stage: AnyStage) -> Iterable[Button]:
    """The choices that the event opens, for its card."""
    return ()


@singledispatch
def explain(refusal: Refusal, call: Any) -> str | Ask:
    """Why not, in up to 200 characters, which is what a pop-up holds. Or a question."""
    raise LookupError(f"{type(refusal).__name__} has no wording")


def explain_with(texts: Mapping[type[Refusal], str]) -> None:
    """Register fixed wordings. `{name}` is the refusal's character; its fields work too."""
    for kind, text in texts.items():

        def worded(refusal: Refusal, call: Any, text: str = text) -> str:
            fields = vars(refusal)
            name = call.stage.name(fields["character"]) if "character" in fields else ""
            return text.format_map({"name": name} | fields)

        explain.register(kind, worded)


@tell.register
def _(event: NumbersVeiled, stage: AnyStage) -> str:
    what = stage.presenter.veiled_events.get(event.instead_of)
    return dotted(stage.title(event.character), what) if what else ""


def told_events(action: Action) -> tuple[Event, ...]:
    """An entrance writes the sheet out again for the public log, which is no news."""
    if not action.first(CharacterBroughtOn):
        return action.events
    news = (CharacterBroughtOn, DeadlineEvent, SessionStarted)
    return tuple(event for event in action.events if isinstance(event, news))


def sentences(action: Action, stage: AnyStage) -> str:
    """The whole action in words. Empty if it has none for this viewer."""
    events = told_events(action)
    if events and isinstance(events[0], SessionStarted) and not action.first(ClocksStarted):
        # The session was opened in passing, and should not head the card.
        events = (*events[1:], events[0])
    heading = ""
    if replaced := replaced_by(action):
        # To the table it is the same action put right, and only its dependants are undone.
        heading = f"✏️ Поправка к {action_number(replaced)}"
        events = tuple(
            replace(e, undone=e.undone[1:]) if isinstance(e, HistoryCorrected) else e
            for e in events
        )
    text = with_folded_last(lines(heading, *stage.presenter.retell(stage, events)))
    if not text and action.first(NumbersVeiled):
        # It has taken a number, and the group should see where that went.
        names = (stage.title(who) for who in sorted(action.characters))
        return dotted(", ".join(names), "лист изменён")
    return text


def numbered(text: str, number: int) -> str:
    """The text with the action's number at the end of its first line, where replies look for it."""
    first, _, rest = text.partition("\n")
    return lines(dotted(first, action_number(number)), rest) if number else text


def named_keyboard(buttons: Iterable[Button], stage: AnyStage) -> Keyboard:
    """A keyboard whose labels say whom they are about, if that is several characters."""
    unique = list(dict.fromkeys(buttons))[:_MOST_OFFERS]
    if len({button.about for button in unique if button.about}) < 2:
        return keyboard(unique)

    def named(button: Button) -> Button:
        if button.about is None:
            return button
        room = max(LABEL_WIDTH[1] - len(button.label) - 2, 6)
        return replace(button, label=f"{shortened(stage.name(button.about), room)}: {button.label}")

    return keyboard(map(named, unique))


def action_card(action: Action, stage: AnyStage) -> Card:
    """The card of an action that needs no special one."""
    buttons = [button for event in told_events(action) for button in offer(event, stage)]
    correction = action.first(HistoryCorrected)
    if correction and (stage.viewer.gm or not action.secret):
        label = "Вернуть" if correction.undone else "Отменить снова"
        label = "Отменить поправку" if action.undoable else label
        buttons.append(Button(label, f"undo {action_number(action.number)}"))
    text = sentences(action, stage)
    return Card(text and numbered(text, action.number), named_keyboard(buttons, stage))
