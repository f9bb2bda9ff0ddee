"""`/start`, `/help`, and what the bot says when it cannot tell what is wanted."""

from collections.abc import Iterable

from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Card, Notice, Result, keyboard
from tgbot.game.catalogue import Catalogue
from tgbot.game.party import game_title
from tgbot.game.russian import lines
from tgbot.game.verbs import Verb, button_verb, verb
from tgbot.markup import bold, code
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.invocation import Invocation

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


def system_buttons(catalogue: Catalogue) -> list[Button]:
    return [
        Button(presenter.title, f"newgame {presenter.title}", "primary")
        for presenter in catalogue.presenters.values()
    ]


def system_blurbs(catalogue: Catalogue) -> str:
    return lines(*(f"{bold(p.title)} — {p.blurb}" for p in catalogue.presenters.values()))


def greeting(catalogue: Catalogue, has_game: bool, hears_everything: bool) -> Card:
    if hears_everything:
        hearing = "Обычные сообщения я слышу, но отвечаю только на команды и кнопки."
    else:
        hearing = (
            "Обычных сообщений я не слышу: только кнопки, ответы мне и команды из меню. "
            f"Для игры этого хватит. {HOW_TO_BE_HEARD}"
        )
    if has_game:
        return Card(f"Я снова здесь, игра на месте: /party\n\n{hearing}")
    text = (
        "Привет! Я Сотка: веду ролевые игры на к100.\n"
        f"Мастер, выберите правила, и начнём.\n\n{system_blurbs(catalogue)}\n\n{hearing}"
    )
    return Card(text, keyboard(system_buttons(catalogue)))


def invitation(call: AnyCall) -> str:
    return (
        "Играют со мной в группе. Добавьте меня туда и напишите там /newgame:\n"
        f"https://t.me/{call.desk.username}?startgroup=game"
    )


@verb("start", "старт", summary="С чего начать", examples=("/start",), needs_game=False)
async def start(call: AnyCall) -> Result:
    if call.game is None:
        return await no_game_yet(call, "start")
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
        buttons.insert(0, Button("Создать персонажа", "char", "primary"))
    private = (
        "Здесь работают те же команды, что и в группе, и о переменах я сообщу туда. "
        "Скрыть бросок, заметку или вещь: /secret. Другая игра: /games."
    )
    return Card(lines(head, advice, private * call.private), keyboard(buttons))


async def no_game_yet(call: AnyCall, line: str) -> Result:
    if not call.private:
        catalogue = call.desk.catalogue
        text = f"Игры в этом чате пока нет. Мастер, выберите правила.\n\n{system_blurbs(catalogue)}"
        return Card(text, keyboard(system_buttons(catalogue)))
    if await call.desk.games_of(call.sender.user_id):
        return await call.desk.interpret(call, f"whichgame {line}")
    return Card(
        lines(
            "Привет! Я Сотка: веду ролевые игры на к100.",
            invitation(call),
            "Игра уже идёт? Напишите в её группе /start, и я вас узнаю.",
            f"Кубики можно бросать и здесь: {code('/roll 2d6+1')}",
        )
    )


@button_verb("nogame", needs_game=False)
async def no_game(call: AnyCall) -> Result:
    return await no_game_yet(call, call.args)


@button_verb("unknown", needs_game=False)
def unknown(call: AnyCall) -> Result:
    near = call.desk.catalogue.typed_names.suggest(call.args)
    hint = f"Может быть, /{near}? " if near else ""
    return Notice(f"Не знаю команды {quote('/' + call.args)}. {hint}Список команд: /help")


@button_verb("staleprompt", needs_game=False)
def stale_prompt(call: AnyCall) -> Result:
    return Notice("Этот вопрос задан не вам или уже закрыт. Наберите команду сами: /help")


def _listing(verbs: Iterable[Verb]) -> str:
    return lines(*(f"/{each.name} — {each.summary}" for each in verbs))


def verb_help(found: Verb) -> str:
    return lines(
        f"{bold(found.summary)}{' (для мастера)' * found.gm}",
        ", ".join(f"/{name}" for name in found.names),
        found.help,
        *map(code, found.examples),
    )


@verb(
    "help",
    "помощь",
    "справка",
    "команды",
    summary="Команды и примеры",
    examples=("/help бросок", "/help"),
    everyday=True,
    needs_game=False,
)
def help(call: AnyCall) -> Result:
    catalogue, presenter = call.desk.catalogue, call.game and call.game.presenter
    typed = [each for each in catalogue.verbs(presenter) if each.summary]
    pages = {
        "": ("Главное", catalogue.menu(presenter)),
        "игроку": ("Игроку", [each for each in typed if not each.gm]),
        "мастеру": ("Мастеру", [each for each in typed if each.gm]),
    }
    topic = call.args.casefold()
    if topic not in pages:
        return Card(verb_help(_asked_about(call)))
    title, verbs = pages[topic]
    others = (Button(name, f"help {key}") for key, (name, _) in pages.items() if key != topic)
    footer = lines(
        "Команды можно писать по-русски, а без слов они открывают кнопки.",
        f"Подробнее о команде: {code('/help бросок')}",
    )
    return Ask(f"{bold(title)}\n{_listing(verbs)}\n\n{footer}", keyboard(others), cancel=False)


def _asked_about(call: AnyCall) -> Verb:
    catalogue = call.desk.catalogue
    word = call.args.lstrip("/ ").split()[0] if call.args.strip("/ \n") else call.args
    known = catalogue.typed_names.resolve(Invocation(word))
    name = known[0] if known else catalogue.typed_names.suggest(word)
    if name is None:
        raise Invalid(f"Не знаю команды {quote(word)}. Правила игры — в /rules.")
    found = catalogue.find(name, call.game and call.game.presenter)
    found = found or catalogue.find(name, catalogue.systems_with(name)[0])
    assert found is not None
    return found


VERBS = (start, help, no_game, unknown, stale_prompt)
