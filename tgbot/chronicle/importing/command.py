"""`/import`: a game from its log, or one that `sotka import` has made, comes to this group."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from domain.game.events import PUBLIC
from eventstore import games
from eventstore.games import GameRecord
from eventstore.log import GameLog
from eventstore.people import Person
from tgbot.chronicle.importing.importer import Importer
from tgbot.chronicle.importing.reader import BadLog
from tgbot.game.call import LARGEST_FETCHED, AnyCall
from tgbot.game.cards import Card, Job, Notice, Performance, Progress, Result, keyboard, shortened
from tgbot.game.commands.topics import topic_for_new_game, without_choice
from tgbot.game.effects import AdoptGame, AlreadyAdopted
from tgbot.game.party import ON_A_BOARD, claim_button, game_title, seated
from tgbot.game.russian import lines
from tgbot.game.stage import AnyStage, stage_for
from tgbot.game.telling import explain_with, numbered
from tgbot.game.verbs import verb
from tgbot.markup import code

LONG_FILE = 500_000  # Bytes. A shorter one is read before a card could say so.

_HOW = (
    "Чтобы перенести игру:\n"
    "1. Мастер получает журнал в личном чате с ботом: /export json\n"
    "2. Отправляет файл в новую группу и отвечает на него командой /import.\n"
    "В журнале мастера все тайны, поэтому потом удалите файл из группы. "
    "Игра придёт на паузе, а мастером станет тот, кто дал команду."
)
_TOO_LARGE = (
    "Файл больше 20 МБ, а такие Telegram ботам не отдаёт. "
    f"Его загрузит владелец бота командой {code('sotka import ФАЙЛ')}"
)
_NO_SUCH_CODE = (
    "Такого кода нет, или его уже использовали. "
    f"Код печатает {code('sotka import')}; с файлом журнала он не нужен."
)


@verb(
    "import импорт",
    summary="Перенести игру из журнала",
    help="Ответьте этой командой на файл от /export json или поставьте её подписью к нему.",
    examples=("/import",),
    needs_game=False,
    of_another_game=True,
)
async def import_game(call: AnyCall) -> Result:
    upload = call.upload or call.reply.upload
    if call.private:
        return Notice(f"Игру переносят в группу, а не в личный чат.\n{_HOW}")
    if not upload and not call.args:
        return Notice(_HOW)
    topic, call = await topic_for_new_game(call), without_choice(call)
    if upload:
        progress = Progress("Перенос игры")
        work = partial(_from_file, call, topic, upload.file_id, progress)
        job = Job(work, upload.file_id, progress if upload.size > LONG_FILE else None)
        return Notice(_TOO_LARGE) if upload.size > LARGEST_FETCHED else job
    record = await games.awaiting_chat(call.lookup.db, call.args.lower().strip(" .«»\"'`"))
    if record is None:
        raise AlreadyAdopted
    return await _adoption(call, record, topic)


async def _from_file(
    call: AnyCall, topic: int, file_id: str, progress: Progress, path: Path
) -> Result:
    lookup, occasion = call.lookup, f"{call.chat} {call.message} {file_id}"
    try:
        importer = Importer(lookup.db, lookup.catalogue, path, progress, occasion)
        record = await importer.run(lookup.free_dice(), call.now)
    except BadLog as fault:
        return Notice(f"Журнал не загружен. {fault}")
    return await _adoption(call, record, topic, importer.warning)


async def _adoption(
    call: AnyCall, record: GameRecord, topic: int, warning: str = ""
) -> Performance:
    presenter = call.lookup.catalogue.presenters[record.system]
    game = (await GameLog(call.lookup.db, record.id, presenter.system).head()).game
    gm = Person(game.ledger.gms[0], call.sender.user_id, call.sender.name)
    stage = stage_for(presenter, game, PUBLIC, {gm.member: gm}, call.now)
    return Performance(None, (_welcome(stage, warning),), game=AdoptGame(record.id, topic))


def _welcome(stage: AnyStage, warning: str) -> Card:
    waiting = [each for each in seated(stage) if each.claimable]
    text = lines(
        f"📦 Игра {game_title(stage)} перенесена сюда",
        f"Мастер: {stage.mention_gms()}",
        "Персонажи ждут игроков: нажмите на своего." if waiting else "",
        "Часы стоят, мастер запустит их командой /resume. Кто за столом: /party",
        warning,
    )
    claims = (
        replace(claim_button(each), label=shortened(each.name)) for each in waiting[:ON_A_BOARD]
    )
    return Card(numbered(text, stage.ledger.public_actions), keyboard(claims))


explain_with({AlreadyAdopted: _NO_SUCH_CODE})
