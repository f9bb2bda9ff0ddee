"""`/fair` and «Проверить»: the proof that dice are fair."""

from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from domain.game.dice import commitment_of, face_of
from domain.game.events import Viewer
from domain.game.fairness import DiceCommitted, DiceRevealed, RevealDice
from domain.game.rolls import RollMade
from eventstore import history
from eventstore.history import Found, Search
from eventstore.log import GameLog
from tgbot.game.call import AnyCall
from tgbot.game.cards import Button, Card, Job, Notice, Result
from tgbot.game.russian import action_number, lines, plural
from tgbot.game.stage import AnyStage
from tgbot.game.telling import offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import folded

_CHECK = "Проверить"
_PREFIX = 16  # So much of a commitment names it on a button.
_SEALED = "🔐 Будущие кубики уже загаданы и запечатаны: незаметно подменить их нельзя."
_HOW = (
    "Как это устроено. Каждый кубик вычисляется из секрета, а его отпечаток (SHA-256) объявлен "
    "заранее. Проверить можно и без бота: /export json, затем sotka verify."
)


class _Audit(NamedTuple):
    dice: int
    fault: str = ""


@verb(
    "fair честность",
    summary="Проверить честность кубиков",
    help="Кубики загаданы заранее и запечатаны. Печать снимается в конце сессии или этой командой "
    "от мастера, и тогда кнопка «Проверить» сверяет каждый выпавший кубик с загаданным.",
    examples=("/fair",),
)
def fair(call: AnyCall) -> Result:
    call.words().finish()
    ledger = call.stage.ledger
    if call.is_gm and not ledger.ended:
        return RevealDice()
    when = "В конце сессии печать снимут, и любой сможет проверить каждый бросок."
    text = lines(f"{_SEALED} {when}", _seal(ledger.public_dice.commitment))
    return Card(text, ((Button(_CHECK, "checkdice"),),))


@button_verb("checkdice")
def check_dice(call: AnyCall) -> Result:
    """With the start of a revealed commitment; or bare, for the latest that had any dice."""
    (prefix,) = call.button_args(r"([0-9a-f]*)")
    return Job(lambda _: _verdict(call.lookup.log, call.stage.viewer, prefix))


async def _verdict(log: GameLog[Any], viewer: Viewer, prefix: str) -> Notice:
    async for found in _revelations(log):
        revealed = [each for each in found.action.all(DiceRevealed) if viewer.gm or not each.secret]
        if not any(each.commitment.startswith(prefix) for each in revealed):
            continue
        audits = [await _audit(log, viewer, found.seq, each) for each in revealed]
        if fault := next((each.fault for each in audits if each.fault), ""):
            return Notice(f"⚠️ Не сходится: {fault}.")
        if dice := sum(each.dice for each in audits):
            counted = plural(dice, "кубик", "кубика", "кубиков")
            return Notice(f"✅ Всё честно, выпало то, что было загадано. Проверено: {counted}.")
        if prefix:
            return Notice("Под этой печатью открытых бросков не было: проверять нечего.")
    return Notice("Проверять пока нечего: печать снимут в конце сессии или по /fair мастера.")


async def _revelations(log: GameLog[Any]) -> AsyncIterator[Found]:
    """The latest first."""
    search, before = _about(DiceRevealed, Viewer()), None
    while found := await history.find(log, search, 1, before=before):
        yield found[0]
        before = found[0].seq


async def _audit(log: GameLog[Any], viewer: Viewer, seq: int, revealed: DiceRevealed) -> _Audit:
    (sealed,) = await history.find(log, _about(DiceCommitted, viewer), 1, before=seq)
    promised = {e.secret if revealed.secret else e.public for e in sealed.action.all(DiceCommitted)}
    if commitment_of(revealed.seed) not in promised:
        return _Audit(0, "раскрыт не тот секрет, который был запечатан")
    index = 0
    async for page in history.pages(log, _about(RollMade, viewer), sealed.seq):
        for action in (found.action for found in page if found.seq < seq):
            rolls = (each.roll for each in action.all(RollMade) if each.secret == revealed.secret)
            for die in (die for roll in rolls for die in roll.dice):
                index += 1
                if die.face != (true := face_of(revealed.seed, index, die.sides)):
                    where = action_number(action.number)
                    return _Audit(index, f"в {where} выпало {die.face}, а загадано было {true}")
        if page[-1].seq >= seq:
            break
    return _Audit(index)


def _about(event: type, viewer: Viewer) -> Search:
    return Search(viewer, labels=((event.__name__,),))


def _seal(commitment: str) -> str:
    return folded(lines(_HOW, f"Отпечаток будущих кубиков: {commitment}"))


@tell.register
def _(event: DiceRevealed, stage: AnyStage) -> str:
    if event.secret:
        return folded(f"Секрет прошлых тайных бросков: {event.seed}")
    return lines(
        "🔓 Печать с прошлых кубиков снята: любой может проверить, что их не подменили.",
        folded(f"Секрет прошлых кубиков: {event.seed}"),
    )


@offer.register
def _(event: DiceRevealed, stage: AnyStage) -> list[Button]:
    return [] if event.secret else [Button(_CHECK, f"checkdice {event.commitment[:_PREFIX]}")]


@tell.register
def _(event: DiceCommitted, stage: AnyStage) -> str:
    return lines(_SEALED, _seal(event.public))
