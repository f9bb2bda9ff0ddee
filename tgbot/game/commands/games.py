"""Starting a game, archiving it, and choosing among several."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from domain.game.lifecycle import (
    EndGame,
    GameEnded,
    GameReopened,
    GameStarted,
    ReopenGame,
    StartGame,
)
from domain.game.refusals import GmOnly
from domain.game.state import Pace
from domain.game.transfer import GameImported, GameRestored
from domain.game.turn import Command
from eventstore import games, people
from eventstore.games import GameRecord
from eventstore.schema import from_stamp
from tgbot.game.call import AnyCall
from tgbot.game.cards import (
    LABEL_WIDTH,
    Ask,
    Button,
    Card,
    Instead,
    Notice,
    Performance,
    Result,
    keyboard,
    shortened,
)
from tgbot.game.commands.settings import LATE_PACE, PACES, as_title, other_pace_button
from tgbot.game.commands.topics import (
    GIVE_BACK,
    is_current,
    keeping_choice,
    own_topic,
    require_free_chat,
    topic_for_new_game,
    without_choice,
)
from tgbot.game.commands.welcome import invitation, system_blurbs, withdrawn_offers
from tgbot.game.effects import FIRST_MEMBER, ChooseGame, OpenGame, SetMenu, Store
from tgbot.game.newcomers import JOIN
from tgbot.game.party import game_title
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.words import Words

_ARCHIVE_BUTTONS = (Button("Открыть снова", "reopen"), Button("Удалить", "deletegame", "danger"))


@verb(
    "newgame игра новаяигра",
    summary="Начать игру",
    help="Вы станете мастером. После правил можно указать темп и название. Свои правила "
    "пришлите файлом с этой подписью или выберите готовые: /newgame свободная. "
    "В теме форума, где уже играют, я предложу отдельную игру только для этой темы.",
    examples=("/newgame тюрячка", "/newgame ставки по переписке Переправа"),
    needs_game=False,
    of_another_game=True,
    takes_file=True,
)
async def new_game(call: AnyCall) -> Result:
    if call.private:
        return Notice(invitation(call))
    topic = await topic_for_new_game(call)
    catalogue, typed = call.lookup.catalogue, without_choice(call)
    key, pace, words = _system_and_pace(typed)
    if key is None:
        titles = (each.title for each in catalogue.presenters.values())
        raise Ambiguous(
            f"По каким правилам играем?\n\n{system_blurbs(catalogue)}",
            ((title, f"{title} {call.args}") for title in titles),
        )
    words.expect(LATE_PACE)
    title = as_title(words.rest())
    edits = () if topic else withdrawn_offers(await call.lookup.hears_everything())

    def start(set_up: Command | None, own_title: str) -> Result:
        name = title or own_title
        command = StartGame(FIRST_MEMBER, name, pace or Pace.LIVE, set_up)
        return Performance(command, edits, game=OpenGame(key, name, topic))

    return keeping_choice(call, catalogue.presenters[key].opening(typed, start))


def _system_and_pace(call: AnyCall) -> tuple[str | None, Pace | None, Words]:
    """Rules that come with the command name their system, unless its words name another."""

    def read(words: Words) -> tuple[str | None, Pace | None, Words]:
        system, pace = Slot(call.lookup.catalogue.system_names), Slot(PACES)
        fill(words, system, pace)
        return system.value, pace.value, words

    for key, presenter in call.lookup.catalogue.presenters.items():
        if (args := presenter.beside_rules(call)) is not None:
            named, pace, words = read(replace(call, args=args).words())
            if named in (None, key):
                return key, pace, words
    return read(call.words())


@verb(
    "endgame финал",
    summary="Завершить игру",
    help="Игра уйдёт в архив. Её можно будет читать, открыть снова или удалить.",
    examples=("/endgame",),
    gm=True,
)
def end_game(call: AnyCall) -> Result:
    title = game_title(call.stage)
    if call.stage.ledger.ended:
        buttons = (*_ARCHIVE_BUTTONS, *[GIVE_BACK] * bool(own_topic(call)))
        return Ask(f"Игра {title} уже в архиве.", keyboard(buttons))
    return Ask(
        f"Завершить игру {title}? Листы и история останутся, а игру можно будет открыть снова.",
        ((Button("Да, завершить", "archive", "danger"),),),
    )


@button_verb("archive", gm=True)
def archive(call: AnyCall) -> Result:
    kept = Card("Тема остаётся за этой игрой. Начать в ней новую: /newgame", ((GIVE_BACK,),))
    return Performance(EndGame(), (kept,) * bool(own_topic(call)))


@button_verb("reopen", gm=True)
async def reopen(call: AnyCall) -> Result:
    if not await is_current(call):
        where = "В её теме" if own_topic(call) else "В группе"
        raise Invalid(f"{where} сейчас другая игра. Сначала выберите там эту: /games")
    return ReopenGame()


@button_verb("deletegame", gm=True)
async def delete_game(call: AnyCall) -> Result:
    if not call.stage.ledger.ended:
        raise Invalid("Удалить можно только завершённую игру.")
    title = game_title(call.stage)
    if not call.args:
        raise Ambiguous(
            f"Удалить игру {title} со всей историей? Вернуть её будет нельзя. "
            "Сохранить копию: /export в личном чате со мной.",
            [("Да, удалить навсегда", "forever")],
        )
    erase = Store(partial(games.erase, game_id=call.lookup.record.id, from_files=True))
    if own_topic(call) and await is_current(call):
        done = Card(f"Игра {title} удалена, и её тема снова общая.")
        return Performance(None, (done,), (erase, SetMenu(None)))
    return Performance(None, (Card(f"Игра {title} удалена. Начать новую: /newgame"),), (erase,))


def _picker(call: AnyCall, text: str, records: list[GameRecord], then: str = "") -> Ask:
    catalogue, newest = call.lookup.catalogue, list(enumerate(reversed(records), start=1))
    listing, buttons = [], []
    for place, record in newest:
        title, began = catalogue.title_of(record), f"{from_stamp(record.created_at):%d.%m.%y}"
        group = record.chat_title if call.private else ""
        topic = f"тема «{record.topic_title}»" if record.topic_title else "своя тема"
        where = dotted(group and f"группа «{group}»", topic * bool(record.topic))
        listing.append(f"{place}. {dotted(title, where, f'с {began}')}")
        label = dotted(shortened(title, 14), shortened(record.topic_title or group, 10) or began)
        buttons.append(Button(f"{place}. {label}"[: LABEL_WIDTH[1]], f"usegame {record.id} {then}"))
    return Ask(lines(text, *listing), keyboard(buttons, 1))


async def _games_here(call: AnyCall) -> list[GameRecord]:
    if call.private:
        return await call.lookup.games_of(call.sender.user_id)
    records = await games.of_chat(call.lookup.db, call.chat)
    return [each for each in records if each.topic in (call.scene, own_topic(call))]


@verb(
    "games игры",
    summary="Выбрать игру",
    help="В личном чате — с какой из ваших игр работать. В группе — вернуться к игре из архива.",
    examples=("/games",),
    needs_game=False,
)
async def list_games(call: AnyCall) -> Result:
    if records := await _games_here(call):
        return _picker(call, "С какой игрой работать?", records)
    return Instead("start")


@button_verb("whichgame", needs_game=False)
async def which_game(call: AnyCall) -> Result:
    return _picker(call, "У вас несколько игр. О какой речь?", await _games_here(call), call.args)


@button_verb("usegame", needs_game=False)
async def use_game(call: AnyCall) -> Result:
    id, _, then = call.args.partition(" ")
    record = next((each for each in await _games_here(call) if each.id == id), None)
    if record is None:
        raise Invalid("Этой игры больше нет.")
    if not call.private and record.topic == own_topic(call):
        require_free_chat(call)
        if call.game and not call.is_gm:
            raise GmOnly
    done = Card(f"Игра выбрана: {call.lookup.catalogue.title_of(record)}. Что в ней сейчас: /party")
    return Performance(None, (done,), game=ChooseGame(record), next_line=then)


@verb(
    "forgetme забыть",
    summary="Стереть мои данные",
    help="Стирает ваше имя, аккаунт, тексты и картинки во всех играх. Персонажи остаются.",
    examples=("/forgetme",),
    needs_game=False,
)
def forget_me(call: AnyCall) -> Result:
    return Ask(
        "Стереть ваше имя, аккаунт Telegram, заметки, шёпот, описания, портреты "
        "и записанные посты во всех играх? "
        "Персонажи и их броски останутся, но перестанут быть вашими, как и права мастера. "
        "Вернуть это будет нельзя.",
        ((Button("Да, стереть", f"erase {call.sender.user_id}", "danger"),),),
    )


@button_verb("erase", needs_game=False)
def erase(call: AnyCall) -> Result:
    if call.args != str(call.sender.user_id):
        raise Invalid("Стереть свои данные человек может только сам.")
    forget = Store(partial(people.forget, user_id=call.sender.user_id))
    return Performance(None, (Card("Готово: имя, аккаунт и посты стёрты."),), (forget,))


@tell.register
def _(event: GameStarted, stage: AnyStage) -> str:
    return f"🎲 Игра {game_title(stage)} началась\nМастер: {stage.member_name(event.gm)}"


@offer.register
def _(event: GameStarted, stage: AnyStage) -> Iterable[Button]:
    yield JOIN
    yield other_pace_button(stage)
    yield Button("Пульт", "pad", debounced=True)
    yield Button("Команды", "help", debounced=True)
    yield Button("Правила", "rules", debounced=True)


@tell.register
def _(event: GameEnded, stage: AnyStage) -> str:
    return f"🏁 Игра {game_title(stage)} завершена"


@offer.register
def _(event: GameEnded, stage: AnyStage) -> Iterable[Button]:
    return _ARCHIVE_BUTTONS


@tell.register
def _(event: GameReopened, stage: AnyStage) -> str:
    return f"Игра {game_title(stage)} открыта снова"


@tell.register
def _(event: GameImported, stage: AnyStage) -> str:
    return f"Игра {game_title(stage)} перенесена в новый чат"


@tell.register
def _(event: GameRestored, stage: AnyStage) -> str:
    return "Игра восстановлена из резервной копии"
