"""`/waiting`: who owes the table a roll, a move or a post."""

from dataclasses import replace

from domain.game.post_requests import RequestPosts
from domain.game.refusals import GmOnly
from domain.game.requests import unreachable
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Card, Result, ask_before_showing
from tgbot.game.request_cards import left_out_text
from tgbot.game.russian import lines
from tgbot.game.timed import span_as_due
from tgbot.game.verbs import verb
from tgbot.game.waiting_card import waiting_card
from tgbot.game.whom import addressees
from tgbot.markup import italic
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.words import Words


@verb(
    "waiting ждём",
    summary="Кого ждём",
    help="Напоминает тем, за кем бросок или ход. С именем — мастер просит у игрока пост, "
    "а со сроком в конце я ещё и прослежу за ним.",
    examples=("/waiting", "/waiting Лом", "/waiting Лом через 2 дня"),
    takes_due=True,
)
def waiting(call: AnyCall) -> Result:
    stage, words = call.stage, call.words()
    if words or call.timed:
        if not call.is_gm:
            raise GmOnly
        return _ask_for_posts(call, words)
    card = waiting_card(stage)
    if card is None:
        return Card("Никого не ждём: все броски и ходы сделаны.")
    if call.private:
        # Only the group's list is kept current, so this one says when it was true.
        moment = italic(f"По состоянию на {stage.local(call.now):%H:%M %d.%m}")
        return Ask(lines(card.text, moment), card.buttons, cancel=False)
    return replace(card, anew=True, sole=True)


def _ask_for_posts(call: AnyCall, words: Words) -> Result:
    stage = call.stage
    named, everyone = addressees(call, words, "Чей пост ждём?")
    left_out = unreachable(stage.world, named, call.now) if everyone else {}
    asked = [who for who in named if who not in left_out]
    if not asked:
        raise Invalid(lines("Писать некому.", left_out_text(stage, left_out)))
    reason = words.rest()
    if timed := span_as_due(call, reason):
        return timed
    if call.private and reason and not call.agreed:
        return ask_before_showing(f"Текст {quote(reason)}", call.line)
    return RequestPosts(tuple(asked), reason, left_out, call.cast_of)
