"""At a busy table a failure's card may still be on its way when something would close it."""

from collections.abc import Iterable

from domain.stakes.state import Campaign, Conflict
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button
from tgbot.game.russian import action_number, lines
from tgbot.stakes.conflict_cards import conflict_key


def ask_if_unseen(
    call: Call[Campaign], conflicts: Iterable[Conflict], closer: str, anyway: Button
) -> Ask | None:
    """The question is posted after the cards, so whoever answers it could see them."""
    unseen = [each for each in conflicts if call.lookup.is_on_its_way(conflict_key(each))]
    if not unseen:
        return None
    text = lines(
        *(
            f"{call.stage.title(each.character)}: провал {action_number(each.id)} ещё можно "
            "перебросить, но его карточка задержалась."
            for each in unseen
        ),
        f"{closer} закроет {'этот конфликт' if len(unseen) == 1 else 'эти конфликты'}.",
    )
    return Ask(text, ((anyway,),))
