"""`/settings дедлайн` and `/settings тишина`."""

import re
from datetime import timedelta

from domain.game.dues import ChooseQuietHours, ChooseUsualDue
from domain.game.quiet_hours import DAY, QuietHours
from domain.game.refusals import GmOnly
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard
from tgbot.game.due_text import quiet_text, usual_text
from tgbot.game.presenter import Setting
from tgbot.parsing.dates.reading import span_of_hours
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.vocabulary import Keywords
from tgbot.parsing.words import Words

_OFF, _ON, _OTHER = "выкл", "вкл", "другое"
_WORDS = Keywords(
    {
        _OFF: (_OFF, "выключить", "отключить", "нет", "off", "снять", "убрать", "без"),
        _ON: (_ON, "включить", "да", "on", "сброс"),
        _OTHER: (_OTHER,),
    }
)
_DAYS_ALONE = re.compile(r"[0-9]{1,3}$")


def _menu(setting: str, text: str, values: tuple[str, ...]) -> Ask:
    labels = {each: each for each in values} | {"Другое…": _OTHER, "Выключить": _OFF}
    buttons = (Button(label, f"settings {setting} {value}") for label, value in labels.items())
    return Ask(text, keyboard(buttons))


def _usual(call: AnyCall, words: Words) -> Result:
    word = words.take(_WORDS)
    if word == _ON or not (word or words):
        now = usual_text(call.stage.world.usual_due)
        text = f"Сколько ждать ответа на каждую проверку, раунд и просьбу о посте? Сейчас: {now}"
        return _menu("дедлайн", text, ("12 часов", "1 день", "2 дня", "3 дня", "7 дней"))
    if not call.is_gm:
        raise GmOnly
    if word == _OTHER:
        return Prompt("Сколько ждать? Например: 36 часов, 4 дня.", "settings дедлайн")
    if count := words.take_pattern(_DAYS_ALONE):
        spans = (f"{count[0]} дн", f"{count[0]} ч")
        raise words.ask(f"{quote(count[0])} — это сколько?", zip(spans, spans, strict=True))
    span = None if word == _OFF else words.take_duration()
    if words or not (word or span):
        raise Invalid("Напишите, сколько ждать, или «выкл». Например: /settings дедлайн 2 дня")
    return ChooseUsualDue(span)


def _quiet(call: AnyCall, words: Words) -> Result:
    word = words.take(_WORDS)
    if not (word or words):
        now = quiet_text(call.stage.world.quiet_hours)
        text = f"В какие часы не напоминать о дедлайнах? Сейчас: {now}"
        return _menu("тишина", text, ("22-8", "23-9", "0-8", "1-10"))
    if not call.is_gm:
        raise GmOnly
    if word == _OTHER:
        return Prompt("С какого часа и до какого? Например: 23:30-8.", "settings тишина")
    if word and not words:
        return ChooseQuietHours(
            QuietHours() if word == _ON else QuietHours(timedelta(), timedelta())
        )
    hours = None if word == _OFF else span_of_hours(words.leftover().text)
    if not hours or hours[0] % DAY == hours[1] % DAY:
        raise Invalid("Напишите два разных часа или «выкл». Например: /settings тишина 0-8")
    return ChooseQuietHours(QuietHours(hours[0] % DAY, hours[1] % DAY))


DUE_SETTINGS = (
    Setting(
        ("Дедлайн", "дедлайны", "дедлайн по умолчанию", "due", "deadline"),
        lambda stage: usual_text(stage.world.usual_due),
        _usual,
    ),
    Setting(
        ("Тишина", "тихие часы", "тихий час", "quiet"),
        lambda stage: quiet_text(stage.world.quiet_hours),
        _quiet,
    ),
)
