"""A game of its own in a topic of a forum: offering one, and giving the topic back."""

import re
from dataclasses import replace
from functools import partial

from domain.game.refusals import GameUnderWay
from eventstore import games
from tgbot.game.call import STALE_BUTTON, AnyCall
from tgbot.game.cards import Ask, Button, Card, Performance, Result
from tgbot.game.effects import SetMenu, Store
from tgbot.game.party import awaited, game_title
from tgbot.game.russian import lines
from tgbot.game.verbs import button_verb
from tgbot.parsing.errors import Ambiguous, Invalid

GIVE_BACK = Button("Вернуть тему общей игре", "freetopic")

# On a button: the topic chosen for a new game, or 0 for the whole chat. Nobody can type it.
_CHOICE = re.compile(r"\x1a([0-9]{1,18})\x1a")
_OWN_GAME = "В этой теме можно вести отдельную: со своими мастерами, персонажами и номерами."


def own_topic(call: AnyCall) -> int:
    """That of the game being played, or 0 if it is the whole chat's."""
    return call.lookup.record.topic if call.game else 0


async def is_current(call: AnyCall) -> bool:
    """Whether the game has its chat or its topic now. Any can be reached from a private chat."""
    record = call.lookup.record
    chat = await games.chat(call.lookup.db, record.chat_id or 0)
    return chat.game_in(record.topic) == record.id


def require_free_chat(call: AnyCall) -> None:
    """Before another game takes this one's place."""
    if call.game and not call.game.ledger.ended:
        raise GameUnderWay


def without_choice(call: AnyCall) -> AnyCall:
    return replace(call, args=_CHOICE.sub("", call.args).strip())


def keeping_choice(call: AnyCall, result: Result) -> Result:
    """A further question about the new game must not have this one asked again."""
    choice = _CHOICE.search(call.args)
    if not choice or not isinstance(result, Ask):
        return result
    rows = (tuple(replace(b, line=f"{b.line} {choice[0]}") for b in row) for row in result.options)
    return replace(result, options=tuple(rows))


async def topic_for_new_game(call: AnyCall) -> int:
    """Where a game that is started or imported here is to live: 0 for the whole chat. May ask."""
    choice = _CHOICE.search(call.args)
    chosen = int(choice[1]) if choice else None
    if chosen not in (None, 0, call.scene):
        raise Invalid(STALE_BUTTON)
    if own_topic(call) or not call.scene or chosen == 0:
        require_free_chat(call)
        return own_topic(call)
    if chosen:
        return chosen
    here = ("Только в этой теме", f"\x1a{call.scene}\x1a {call.args}")
    if call.game and not call.game.ledger.ended:
        under_way = f"Здесь уже идёт игра {game_title(call.stage)}, общая для всех тем."
        raise Ambiguous(lines(under_way, _OWN_GAME, *_what_is_lost(call)), [here])
    if any((await games.chat(call.lookup.db, call.chat)).topics.values()):
        question = "Где будет игра: только здесь или во всех темах, у которых нет своей?"
        raise Ambiguous(question, [here, ("Во всех свободных темах", f"\x1a0\x1a {call.args}")])
    return 0


def _what_is_lost(call: AnyCall) -> list[str]:
    unfinished = {each.scene for each in awaited(call.stage)}
    unfinished |= {each.scene for each in call.stage.world.deadlines.values()}
    warnings = []
    if call.scene in unfinished:
        warnings.append("⚠️ У общей игры здесь остались ходы или сроки: они уйдут в главную тему.")
    if scene := call.stage.world.scene_in(call.scene):
        warnings.append(f"⚠️ Её сцену «{scene.name}» придётся перенести в другую тему: /scene")
    if call.lookup.is_recording():
        warnings.append("⚠️ Посты этой темы перестанут попадать в историю общей игры.")
    return warnings


@button_verb("freetopic", gm=True)
async def give_back(call: AnyCall) -> Result:
    record = call.lookup.record
    if not record.topic or not record.chat_id or not await is_current(call):
        raise Invalid("Своей темы у этой игры уже нет.")
    require_free_chat(call)
    done = Card(
        f"Тема снова общая. Игра {game_title(call.stage)} осталась в архиве, "
        "вернуться к ней можно из этой же темы: /games"
    )
    free = Store(
        partial(games.bind_topic, chat_id=record.chat_id, topic=record.topic, game_id=None)
    )
    return Performance(None, (done,), (free, SetMenu(None)))
