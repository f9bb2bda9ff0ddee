"""`/waiting`: who owes the table a roll, a move or a post."""

from domain.game.refusals import GmOnly
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Card, Result
from tgbot.game.deadline_text import deadline_name
from tgbot.game.party import awaited, owed_buttons, owed_text
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.telling import named_keyboard
from tgbot.game.verbs import verb
from tgbot.markup import bold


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
        names = listed(map(stage.mention, call.targets(words, "Чей пост ждём?")))
        return Card(dotted(f"✉️ {names}, мастер ждёт вашего поста", words.rest()), to_group=True)
    owed = awaited(stage)[:MOST_NAMES]
    hanging = [each for each in stage.world.deadlines.values() if each.awaits_gm]
    if not owed and not hanging:
        return Card("Никого не ждём: все броски и ходы сделаны.")
    text = lines(
        bold("Ждём"),
        *(f"{stage.mention(each.character)} — {owed_text(stage, each)}" for each in owed),
        *(f"{stage.mention_gms()} — решение ({deadline_name(stage, d)}), /timers" for d in hanging),
    )
    return Card(
        text, named_keyboard([b for each in owed for b in owed_buttons(stage, each)], stage)
    )
