"""The first words: the greeting, `/start`, and what is said where there is no game."""

from dataclasses import replace

from tgbot.game.call import AnyCall
from tgbot.game.cards import Button, Card, Instead, Keyboard, Performance, Result, keyboard
from tgbot.game.catalogue import Catalogue
from tgbot.game.commands.secrets import with_unread
from tgbot.game.effects import SetMenu
from tgbot.game.newcomers import JOIN
from tgbot.game.party import game_title
from tgbot.game.russian import lines
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold, code

SHORT_DESCRIPTION = "Ведёт ролевые игры на к100 в группе: броски, листы, бои, сроки и история."
DESCRIPTION = (
    "Сотка ведёт ролевые игры на к100 в групповых чатах: бросает кубики, хранит листы "
    "персонажей, следит за сроками и помнит каждый ход. Мастер может отменить любое действие.\n"
    "Добавьте бота в группу и напишите /newgame."
)
HOW_TO_BE_HEARD = (
    "Чтобы я слышал всё, сделайте меня администратором группы. Или отключите у @BotFather "
    "режим приватности (/setprivacy) и добавьте меня заново."
)
_HELLO = "Привет! Я Сотка: веду ролевые игры на к100."
# Once a game starts, these keys find the cards that offered one.
_GREETING = Card("", key="greeting", chat_wide=True, anew=True)
_NO_GAME = Card("", key="no-game", chat_wide=True, anew=True)


def _system_buttons(catalogue: Catalogue) -> Keyboard:
    titles = (presenter.title for presenter in catalogue.presenters.values())
    return keyboard(Button(title, f"newgame {title}", "primary") for title in titles)


def system_blurbs(catalogue: Catalogue) -> str:
    return lines(*(f"{bold(p.title)} — {p.blurb}" for p in catalogue.presenters.values()))


def _hearing(hears_everything: bool) -> str:
    if hears_everything:
        return "Обычные сообщения я слышу, но отвечаю только на команды и кнопки."
    return (
        "Обычных сообщений я не слышу: только кнопки, ответы мне и команды из меню. "
        f"Для игры этого хватит. {HOW_TO_BE_HEARD}"
    )


def greeting(catalogue: Catalogue, has_game: bool, hears_everything: bool) -> Card:
    hearing = _hearing(hears_everything)
    if has_game:
        return Card(f"Я снова здесь, игра на месте: /party\n\n{hearing}")
    text = f"{_HELLO}\nМастер, выберите правила, и начнём.\n\n{system_blurbs(catalogue)}"
    return replace(_GREETING, text=f"{text}\n\n{hearing}", buttons=_system_buttons(catalogue))


def withdrawn_offers(hears_everything: bool) -> tuple[Card, ...]:
    """Edits that take the rule systems' buttons off the cards that have them."""
    texts = {
        _GREETING: f"{_HELLO}\n\n{_hearing(hears_everything)}",
        _NO_GAME: "Правила выбраны. Что делать дальше, подскажет /start.",
    }
    return tuple(replace(card, text=text, anew=False, refresh=True) for card, text in texts.items())


def invitation(call: AnyCall) -> str:
    return (
        "Играют со мной в группе. Добавьте меня туда и напишите там /newgame:\n"
        f"https://t.me/{call.lookup.username}?startgroup"
    )


@verb("start старт", summary="С чего начать", examples=("/start",), needs_game=False)
async def start(call: AnyCall) -> Result:
    if call.game is None:
        return Instead("nogame start")
    card = _next_steps(call)
    if call.private:
        return await with_unread(call, card)
    # Setting the menu is never retried, so this is how a lost one is mended.
    return Performance(None, (card,), (SetMenu(call.presenter),))


def _next_steps(call: AnyCall) -> Card:
    stage = call.stage
    head = f"Идёт игра {game_title(stage)}."
    buttons = [Button("Стол", "party"), Button("Команды", "help")]
    if stage.ledger.ended:
        return Card(f"Игра {game_title(stage)} завершена. Новая: /newgame. Архив: /games")
    if call.is_gm:
        advice = (
            "Вы мастер. Игроки создают персонажей через /char, вы — противников через /npc. "
            "Назначить бросок: /check. Исправить ошибку: /undo."
        )
    elif call.own:
        advice = f"Ваш персонаж — {stage.title(call.own.id)}. Бросок: /roll. Лист: /sheet."
    else:
        advice = "Для начала вам нужен персонаж: достаточно имени."
        free = [each for each in stage.world.characters.values() if each.claimable]
        if free:
            buttons.insert(0, Button("Взять готового", "claim"))
        buttons.insert(0, JOIN)
    private = (
        "Здесь работают те же команды, что и в группе. Броски и перемены в листах я объявлю там, "
        "вместе с пояснениями. Скрыть бросок или вещь: /secret. Заметка (/note) здесь тайная."
    )
    return Card(lines(head, advice, private * call.private), keyboard(buttons))


@button_verb("nogame", needs_game=False)
async def no_game(call: AnyCall) -> Result:
    if not call.private:
        catalogue = call.lookup.catalogue
        text = f"Игры в этом чате пока нет. Мастер, выберите правила.\n\n{system_blurbs(catalogue)}"
        return replace(_NO_GAME, text=text, buttons=_system_buttons(catalogue))
    if await call.lookup.games_of(call.sender.user_id):
        return Instead(f"whichgame {call.args}")
    return Card(
        lines(
            _HELLO,
            invitation(call),
            "Игра уже идёт? Напишите в её группе /start, и я вас узнаю. "
            "Тем, кого в группе больше нет, её игра недоступна.",
            f"Кубики можно бросать и здесь: {code('/roll 2d6+1')}",
        )
    )
