"""`/chapter` and `/plot`."""

import re

from domain.stakes import chapters as rules
from domain.stakes.state import Campaign
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard
from tgbot.game.request_cards import terms_line
from tgbot.game.russian import action_number, dotted, lines, listed
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.text import DASHES
from tgbot.stakes.unseen import ask_if_unseen
from tgbot.stakes.wording import chapter_text

_MOST_LISTED = 10
_NO_TITLE = re.compile(
    r"(?:итоги?|рекап|конец|стоп|вс[её]|список|статус|инфо|помощь|какая|текущая|назад|отмена"
    r"|новая|следующая|дальше|начало|начать|end|next|help|переименовать .*|название .*"
    r"|(?:за(?:конч|верш|кр)|оконч|отмен|показ|покаж)\w+)"
    r"(?: глав[ыуа]| [0-9]+)?[.!?]*|\?+",
    re.IGNORECASE,
)
# «2», «Глава 2. Переправа», «2 Переправа», but not «3 богатыря».
_NUMBERED = re.compile(
    rf"(?i:глава )?№?([0-9]{{1,3}})(?:$| ?[{DASHES}.:)](?![0-9]) ?| (?=[А-ЯЁ«]))"
)


@verb(
    "chapter глава",
    summary="Начать новую главу",
    help="Закрывает открытые конфликты и пополняет пулы класса. Жизненная сила и психическая "
    "стойкость остаются прежними. О проверках, которые ещё ждут броска, я спрошу.",
    examples=("/chapter Переправа",),
    gm=True,
    everyday=True,
)
def chapter(call: Call[Campaign]) -> Result:
    if title := " ".join(call.args.split()):
        if not (call.pressed or call.prompted) and _NO_TITLE.fullmatch(title):
            return _doubt_title(call, title)
        return _start(call, _without_number(call, title))
    campaign = call.stage.state
    text = lines(
        f"Сейчас: {bold(chapter_text(campaign.chapter, campaign.chapter_title))}.",
        "Новая глава закроет открытые конфликты и пополнит пулы.",
    )
    start = Button(f"Начать главу {campaign.chapter + 1}", f"nextchapter {campaign.chapter}")
    return Ask(text, ((start,), (Button("Начать с названием…", "namechapter"),)))


def _doubt_title(call: Call[Campaign], typed: str) -> Ask:
    """«итоги» and «конец» speak of the chapter that is under way."""
    number = call.stage.state.chapter
    buttons = (
        Button("Показать эту главу", f"history глава {number}"),
        Button("Начать следующую", f"nextchapter {number}"),
        Button("Это название новой главы", f"chapter {typed}"),
    )
    text = f"{quote(typed)} — это о нынешней главе? Новая закроет конфликты и пополнит пулы."
    return Ask(text, keyboard(buttons, 1))


def _start(call: Call[Campaign], title: str) -> Result:
    stage = call.stage
    again = f"chapter {title}" if title else f"nextchapter {stage.state.chapter}"
    anyway = Button("Всё равно начать главу", again)
    if question := ask_if_unseen(call, stage.state.open_conflicts(), "Новая глава", anyway):
        return question
    requests = list(stage.world.requests.values())
    if not requests:
        return rules.StartChapter(title)
    text = lines(
        "Остались проверки без броска:",
        *(
            f"📣 {action_number(each.id)} {listed(map(stage.name, each.awaited))}: "
            + terms_line(stage, each)
            for each in requests[-_MOST_LISTED:]
        ),
        f"…и ещё {len(requests) - _MOST_LISTED}" * (len(requests) > _MOST_LISTED),
        "Что с ними делать в новой главе?",
    )
    line = f"nextchapter {stage.state.chapter}"
    close = Button("Закрыть их и начать главу", f"{line} close {title}")
    return Ask(text, ((close,), (Button("Оставить и начать главу", f"{line} keep {title}"),)))


def _without_number(call: Call[Campaign], typed: str) -> str:
    found = _NUMBERED.match(typed)
    if not found:
        return typed
    title = typed[found.end() :]
    if int(found[1]) != (number := rules.next_chapter(call.stage.world, title)):
        raise Invalid(f"Главы идут по порядку: следующая — {number}-я. Номер можно не писать.")
    return title


@button_verb("nextchapter", gm=True)
def start_next(call: Call[Campaign]) -> Result:
    ended, requests, title = call.button_args(r"([0-9]+)(?: (close|keep) ?(.*))?")
    if ended != str(call.stage.state.chapter):
        raise Invalid("С тех пор глава уже сменилась.")
    return rules.StartChapter(title, requests == "close") if requests else _start(call, "")


@button_verb("namechapter", gm=True)
def name_chapter(call: Call[Campaign]) -> Result:
    return Prompt("Как назовём главу?", "chapter")


@verb(
    "plot сюжет",
    summary="Начать основной сюжет",
    help="С этого момента класс не может сменить никто, даже мастер.",
    examples=("/plot",),
    gm=True,
)
def plot(call: Call[Campaign]) -> Result:
    title = call.words().verbatim()
    if not call.pressed and _NO_TITLE.fullmatch(title) and not title.lower().startswith("нач"):
        question = f"Начать основной сюжет с названием {quote(title)}? Классы будут закреплены."
        raise Ambiguous(question, [("Да, начать", title)])
    return rules.StartPlot(title)


@tell.register
def _(event: rules.ChapterStarted, stage: Stage[Campaign]) -> str:
    title = f"📖 {bold(chapter_text(event.number, event.title))}"
    return lines(title, "Пулы перебросов снова полны." * (event.number > 1))


@tell.register
def _(event: rules.PlotStarted, stage: Stage[Campaign]) -> str:
    title = dotted(f"📖 {bold('Начался основной сюжет')}", event.title)
    return lines(title, "Классы закреплены: сменить их больше нельзя.")


explain_with({rules.PlotUnderWay: "Основной сюжет уже идёт, классы закреплены."})
