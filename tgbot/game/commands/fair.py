"""`/fair`: the proof that dice are fair."""

from domain.game.fairness import DiceCommitted, DiceRevealed, RevealDice
from tgbot.game.call import AnyCall
from tgbot.game.cards import Card, Result
from tgbot.game.russian import lines, plural
from tgbot.game.stage import AnyStage
from tgbot.game.telling import tell
from tgbot.game.verbs import verb
from tgbot.markup import bold, code

_HOW_TO_CHECK = "Проверить броски: /export json, затем команда sotka verify с этим файлом."


@verb(
    "fair честность",
    summary="Проверить честность кубиков",
    help="Кубики выводятся из секрета, отпечаток которого объявлен заранее. Мастер этой командой "
    "раскрывает секрет и заводит новый; то же происходит в конце сессии.",
    examples=("/fair",),
)
def fair(call: AnyCall) -> Result:
    call.words().finish()
    ledger = call.stage.ledger
    if call.is_gm and not ledger.ended:
        return RevealDice()
    cast = plural(ledger.public_dice.cast, "кубик", "кубика", "кубиков")
    return Card(
        lines(
            bold("Честность кубиков"),
            "Каждый кубик заранее определён секретом. Вот его отпечаток (SHA-256):",
            code(ledger.public_dice.commitment),
            f"Под ним уже {cast}. Секрет раскроется в конце сессии или по /fair мастера.",
            _HOW_TO_CHECK,
        )
    )


@tell.register
def _(event: DiceRevealed, stage: AnyStage) -> str:
    if event.secret:
        return f"🔓 Секрет тайных бросков: {code(event.seed)}"
    return lines(f"🔓 Секрет кубиков раскрыт: {code(event.seed)}", _HOW_TO_CHECK)


@tell.register
def _(event: DiceCommitted, stage: AnyStage) -> str:
    return f"🔐 Отпечаток кубиков (/fair): {code(event.public)}"
