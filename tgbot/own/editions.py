"""A game's rules: choosing them at its start, reading them, and changing them."""

import asyncio
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from domain.game.refusals import GameOver, GmOnly
from domain.own.editions import (
    AdoptRules,
    RulesChangedSince,
    RulesChosen,
    RulesEvent,
    RulesReplaced,
)
from domain.own.rulebook.model import Rulebook
from domain.own.state import OwnGame
from eventstore import history
from tgbot.game.call import AnyCall, Call
from tgbot.game.cards import (
    Ask,
    Attachment,
    Button,
    Card,
    Job,
    Keyboard,
    Notice,
    Performance,
    Result,
    keyboard,
)
from tgbot.game.commands import rules as shared
from tgbot.game.presenter import Opening
from tgbot.game.russian import lines
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold, clip, code
from tgbot.own import files
from tgbot.own.differences import differences
from tgbot.own.names import TAG
from tgbot.own.ready import READY, ready_made

_READY_MADE = re.compile(rf"\s*{TAG}({'|'.join(READY)})$")
_FILE = ("файл", "file", "скачать", "yaml")
_DESCRIPTION_LENGTH = 300


def _ready_buttons(line: str) -> Keyboard:
    return keyboard((Button(ready_made(key).title, f"{line} {TAG}{key}") for key in READY), 1)


def beside_rules(call: AnyCall) -> str | None:
    if _READY_MADE.search(call.args):
        return _READY_MADE.sub("", call.args)
    return files.split(call)[0] if files.brings_rules(call) else None


def opening(call: AnyCall, start: Opening) -> Result:
    if chosen := _READY_MADE.search(call.args):
        return start(AdoptRules(ready_made(chosen[1])), "")
    if files.brings_rules(call):
        return files.with_rules(call, lambda rules: start(AdoptRules(rules), rules.title))
    text = lines(
        bold("Как бросаем кубики?"),
        "Характеристики на листах могут быть любыми, а правила можно сменить по ходу игры.",
        f"Своя система? Пришлите файл с ней, подписав его {code('/newgame')}.",
    )
    return Ask(text, _ready_buttons(call.line))


@verb(
    *shared.rules.names,
    summary=shared.rules.summary,
    help="Разделы собраны из файла правил; «/rules файл» пришлёт его. Мастер меняет правила, "
    "прислав новый файл с подписью /rules: я покажу разницу и спрошу.",
    examples=("/rules", "/rules файл"),
    literal=True,
    takes_file=True,
)
def rules(call: Call[OwnGame]) -> Result:
    words, text = files.split(call)
    if files.brings_rules(call) and (text or call.upload or not words):
        _require_master(call)
        return files.with_rules(call, partial(_proposal, call))
    if call.upload and not call.args:
        return Notice("Фото я не прочитаю. Пришлите правила текстом или файлом .txt.")
    asked = call.words()
    if asked.take_keyword(*_FILE) and not asked:
        return Job(partial(_as_file, call))
    page = shared.rules.parse(call)
    assert isinstance(page, Ask)
    more = (Button("Файл правил", f"rules {_FILE[0]}"), Button("Сменить…", "otherrules"))
    return page if call.args else replace(page, options=(*page.options, more))


def _require_master(call: Call[OwnGame]) -> None:
    if not call.is_gm:
        raise GmOnly
    if call.stage.ledger.ended:
        raise GameOver


async def _source(call: Call[OwnGame]) -> str:
    found = await history.by_number(call.lookup.log, call.stage.viewer, call.stage.state.edition)
    event = found and found.action.first(RulesEvent)
    return "".join(event.pages) if event else ""


async def _as_file(call: Call[OwnGame], path: Path) -> Result:
    await asyncio.to_thread(path.write_bytes, (await _source(call)).encode())
    name = "-".join(re.findall(r"[^\W_]+", call.stage.state.rules.title))[:40] or "правила"
    caption = "📜 Правила этой игры. Чтобы их изменить, мастер присылает файл с подписью /rules"
    return Card(caption, attachment=Attachment(f"{name}.yaml", str(path)))


@button_verb("otherrules", gm=True)
def other_rules(call: Call[OwnGame]) -> Result:
    _require_master(call)
    if chosen := _READY_MADE.search(call.args):
        return _proposal(call, ready_made(chosen[1]))
    text = f"Пришлите свой файл с подписью {code('/rules')} или выберите готовые правила."
    return Ask(text, _ready_buttons(call.verb))


def _proposal(call: Call[OwnGame], new: Rulebook) -> Result:
    stage = call.stage
    if replace(new, source="") == stage.state.rules:
        return Notice("Это те же правила: ничего не изменилось.")
    text = lines(
        bold("Сменить правила? Вот что изменится"),
        differences(stage, new),
        "Прошлые броски останутся как были, а числа с листов не пропадут. Отменить: /undo",
    )
    line = f"adoptrules {stage.state.edition} {TAG}{new.source}{TAG}"
    return Ask(text, ((Button("Да, сменить правила", line, "primary"),),))


@button_verb("adoptrules", gm=True)
def adopt_rules(call: Call[OwnGame]) -> Result:
    edition, text = call.button_args(rf"([0-9]{{1,9}}) {TAG}(.*){TAG}")
    return files.reading(call, text, lambda new: Performance(AdoptRules(new, int(edition))))


@tell.register
def _(event: RulesChosen, stage: Stage[OwnGame]) -> str:
    about = clip(event.rules.description, _DESCRIPTION_LENGTH)
    return f"📜 {about}" if about else ""


@tell.register
def _(event: RulesReplaced, stage: Stage[OwnGame]) -> str:
    return "📜 Правила изменены" + f": «{event.rules.title}»" * bool(event.rules.title)


@offer.register
def _(event: RulesReplaced, stage: Stage[OwnGame]) -> list[Button]:
    return [Button("Правила", "rules", debounced=True)]


explain_with({RulesChangedSince: "Правила с тех пор уже менялись. Пришлите файл ещё раз."})
