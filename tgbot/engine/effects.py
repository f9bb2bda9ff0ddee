"""Doing what a command asked for beside its events. `tgbot.game.effects` says what each is."""

from dataclasses import asdict, replace
from pathlib import Path

from domain.game.events import PUBLIC
from eventstore import games, jobs, people
from eventstore.log import GameLog, Head
from eventstore.people import Person, Post
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.origin import Origin
from tgbot.engine.promise import STORED, Promise
from tgbot.engine.services import Services
from tgbot.engine.topics import set_menu
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game import effects
from tgbot.game.cards import Card, Job, Notice, Performance, Result
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.stage import Stages
from tgbot.transport import inquiries

_MOST_LONG_JOBS = 3  # Of one chat.


async def run_job(job: Job, origin: Origin, line: str, work: UnitOfWork) -> Result:
    """A long one is only promised, and comes here again with its result: see `background.py`."""
    if result := work.job_result:
        work.job_result = None
        return result
    if job.progress:
        return _promise(job.progress.title, origin, line, work)
    work.unlock()
    result = await worked_out(job, work.services.spool / games.random_key(16), work.services)
    is_change = isinstance(result, Performance) and result.command and not result.game
    return Notice("Этой игры больше нет.") if is_change and not await work.relock() else result


async def worked_out(job: Job, path: Path, services: Services) -> Result:
    """Its file is deleted afterwards, unless the answer sends it."""
    services.spool.mkdir(mode=0o700, parents=True, exist_ok=True)
    result = None
    try:
        if job.download and not await inquiries.download(services.bot, job.download, path):
            return Notice("Не удалось скачать файл из Telegram. Попробуйте ещё раз.")
        result = await job.work(path)
        return result
    finally:
        cards = result.then if isinstance(result, Performance) else (result,)
        if not any(isinstance(card, Card) and card.attachment for card in cards):
            path.unlink(missing_ok=True)  # noqa: ASYNC240


def _promise(title: str, origin: Origin, line: str, work: UnitOfWork) -> Card | Notice:
    if work.services.long_jobs[origin.place.chat] >= _MOST_LONG_JOBS:
        return Notice(f"Долгих дел в этом чате уже {_MOST_LONG_JOBS}. Повторите, когда я закончу.")
    # By the time that it ends, a tap can no longer be answered with a pop-up.
    promise = Promise(games.random_key(16), replace(origin, pressed=False), line, title)
    jobs.promise(work.write, promise.id, STORED.dump_json(promise).decode())
    work.promises.append(promise)
    return promise.begun()


async def game_for(plan: Performance, origin: Origin, work: UnitOfWork) -> LoadedGame | None:
    """The game that the plan is played in, as it would be. Nothing is stored yet."""
    services, sender, chat = work.services, origin.sender, origin.place.chat
    match plan.game:
        case effects.OpenGame(key, title, topic):
            presenter, gm = services.catalogue.presenters[key], effects.FIRST_MEMBER
            record = games.new_record(key, title, chat, services.clock.now())
            log = GameLog(services.db, record.id, presenter.system)
            head = Head(0, presenter.system.new_game())
            game = LoadedGame(record, presenter, log, head, {}, {}, Stages(presenter, PUBLIC))
        case effects.AdoptGame(game_id, topic):
            if not (imported := await work.load(game_id)) or imported.record.chat_id is not None:
                raise effects.AlreadyAdopted
            record = replace(imported.record, chat_id=chat, button_key=games.random_key())
            game, gm = replace(imported, record=record), imported.head.game.ledger.gms[0]
        case effects.ChooseGame(record) if origin.place.private:
            return await work.load(record.id)
        case _:
            return work.game
    topic_title = origin.topic_title if topic else ""
    record = replace(
        game.record, chat_title=origin.chat_title, topic=topic, topic_title=topic_title
    )
    person = Person(gm, sender.user_id, sender.name, sender.username)
    return replace(game, record=record, people={gm: person})


async def apply(
    plan: Performance, game: LoadedGame | None, origin: Origin, work: UnitOfWork
) -> None:
    write, (chat, scene) = work.write, origin.place
    if isinstance(plan.game, effects.ChooseGame):
        await _choose(plan.game.record, origin, work)
    elif plan.game and game:
        _settle(game, work, is_new=isinstance(plan.game, effects.OpenGame))
        work.make_current(game, chat)
        await set_menu(work, chat, game.presenter.for_game(game.head.game.world), game.record.topic)
    for effect in plan.effects:
        match effect:
            case effects.KeepPost(id, author, text, message):
                post = Post(id, author, 0 if origin.place.private else message, text)
                people.keep_post(write, work.loaded.record.id, post)
            case effects.KeepPicture(id, author, content):
                people.keep_picture(write, work.loaded.record.id, id, author, content)
            case effects.SetRecording(on):
                games.set_recording(write, work.loaded.record.id, scene, on)
                work.changed_recordings = True
            case effects.FollowBoard() if not (record := work.loaded.record).has_board:
                games.change(write, record.id, has_board=True)
                work.game = replace(work.loaded, record=replace(record, has_board=True))
            case effects.SetMenu(presenter) if game and game.record.chat_id:
                await set_menu(work, game.record.chat_id, presenter, game.record.topic)
            case effects.SetMenu(presenter):
                await set_menu(work, chat, presenter)
            case effects.Store(change):
                change(write)
                work.changed_anything = True


async def _choose(record: games.GameRecord, origin: Origin, work: UnitOfWork) -> None:
    chat = origin.place.chat
    if origin.place.private:
        games.bind(work.write, chat, record.id)
    else:
        work.bind(record, chat)
        work.changed_anything = True
        await set_menu(
            work, chat, work.services.catalogue.presenters.get(record.system), record.topic
        )


def _settle(game: LoadedGame, work: UnitOfWork, *, is_new: bool) -> None:
    record = game.record
    if is_new:
        games.create(work.write, record)
    else:
        games.change(work.write, record.id, **asdict(record))
    for gm in game.people.values():
        people.enrol(work.write, record.id, gm)


async def follow_menu(work: UnitOfWork, before: AnyPresenter | None) -> None:
    """The group's menu names tracks, which an action may have renamed."""
    game, menu = work.loaded, work.services.catalogue.menu
    after = game.presenter.for_game(game.head.game.world)
    if before and after is not before and game.record.chat_id and menu(after) != menu(before):
        await set_menu(work, game.record.chat_id, after, game.record.topic)
