"""`/waiting`: who owes the table a roll, a move or a post."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from domain.game.refusals import GmOnly
from domain.game.requests import UNCLAIMED
from domain.game.system import Owed
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Button, Card, Result
from tgbot.game.deadline_text import deadline_name
from tgbot.game.party import awaited, owed_buttons, owed_text
from tgbot.game.request_cards import left_out_text
from tgbot.game.russian import action_number, dotted, lines, listed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import named_keyboard
from tgbot.game.verbs import verb
from tgbot.markup import bold
from tgbot.parsing.errors import Invalid
from tgbot.parsing.words import Words


@verb(
    "waiting ждём",
    summary="Кого ждём",
    help="Напоминает тем, за кем бросок или ход. С именем — мастер просит у игрока пост.",
    examples=("/waiting", "/waiting Лом"),
)
def waiting(call: AnyCall) -> Result:
    stage, words = call.stage, call.words()
    if words:
        if not call.is_gm:
            raise GmOnly
        return _ask_for_posts(call, words)
    owed = awaited(stage)[:MOST_NAMES]
    hanging = [each for each in stage.world.deadlines.values() if each.awaits_gm]
    if not owed and not hanging:
        return Card("Никого не ждём: все броски и ходы сделаны.")
    text = lines(
        bold("Ждём"),
        *(f"{stage.mention(each.character)} — {owed_text(stage, each)}" for each in owed),
        *(f"{stage.mention_gms()} — решение ({deadline_name(stage, d)}), /timers" for d in hanging),
    )
    return Card(text, named_keyboard(_buttons(stage, owed), stage))


def _ask_for_posts(call: AnyCall, words: Words) -> Card:
    stage, everyone = call.stage, call.everyone(words)
    left_out = {who: UNCLAIMED for who in everyone if stage.game.character(who).claimable}
    asked = [
        who for who in everyone or call.targets(words, "Чей пост ждём?") if who not in left_out
    ]
    if not asked:
        raise Invalid("Писать некому: ни у одного персонажа нет игрока.")
    nudge = f"✉️ {listed(map(stage.mention, asked))}, мастер ждёт вашего поста"
    return Card(lines(dotted(nudge, words.rest()), left_out_text(stage, left_out)), to_group=True)


def _buttons(stage: AnyStage, owed: list[Owed]) -> Iterator[Button]:
    """Buttons that would read alike get the numbers of what they answer."""
    ids = {button: each.id for each in owed for button in owed_buttons(stage, each)}
    alike = Counter((button.label, button.about) for button in ids)
    for button, id in ids.items():
        number = f" {action_number(id)}" * (alike[button.label, button.about] > 1)
        yield replace(button, label=button.label + number)
