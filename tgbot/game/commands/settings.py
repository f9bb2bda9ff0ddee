"""`/settings`: the pace, the time zone, the house rules and the group's own words."""

import re
from functools import cache, partial
from zoneinfo import available_timezones

from domain.game.lifecycle import (
    ChangeHouseRule,
    ChooseTimeZone,
    GameRenamed,
    HouseRuleChanged,
    RenameGame,
    TimeZoneChosen,
)
from domain.game.refusals import GmOnly
from domain.game.sessions import ChoosePace, PaceChosen
from domain.game.state import Pace
from eventstore import games
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Instead, Notice, Performance, Prompt, Result, keyboard
from tgbot.game.commands.due_settings import DUE_SETTINGS
from tgbot.game.commands.own_words import OWN_WORDS
from tgbot.game.commands.seats import SEATS_NAMES, SEATS_TITLE
from tgbot.game.effects import Store
from tgbot.game.presenter import Setting
from tgbot.game.russian import lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.leftovers import Stray
from tgbot.parsing.strays import is_set_off
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words
from tgbot.parsing.zones import CITIES, zone_name

PACES = Vocabulary(
    {
        Pace.LIVE: ("вживую", "в живую", "live", "лайв", "в реальном времени", "реалтайм"),
        Pace.BY_POST: (
            "по переписке",
            "переписка",
            "post",
            "форумка",
            "форумная",
            "форум",
            "по постам",
            "постами",
            "пбп",
            "pbp",
            "асинхронно",
        ),
    },
    prefixes=False,
)
LATE_PACE = Stray(
    re.compile(r"(?<![^\s,(])(?:по переписке|форумка|вживую)(?=[.)]*$)"),
    "Темп игры",
    sure=lambda found: is_set_off(found) or found[0] != "по переписке",
)
SWITCH = Vocabulary(
    {1: ("вкл", "включить", "да", "on"), 0: ("выкл", "выключить", "нет", "стоп", "off")},
    prefixes=False,
    typos=False,
)
_PACE_MEANINGS = {
    Pace.LIVE: "сроки идут по настоящим часам",
    Pace.BY_POST: "время двигает только мастер",
}
_CITY_NAMES = Vocabulary(CITIES, typos=False)
_QUOTED = re.compile(r'[«"]([^«»"]*)[»"]')
_OFFSET = re.compile(r"(?P<base>utc|gmt|мск)? *(?P<hours>[-+−–]\d{1,2})", re.IGNORECASE)
_PACE, _ZONE, _TITLE = "pace", "zone", "title"
_SEATS = "seats"
_SUBJECTS = {
    _SEATS: SEATS_NAMES,
    _PACE: ("темп",),
    _ZONE: ("часовой пояс", "пояс", "время", "tz"),
    _TITLE: ("название", "название игры", "переименовать", "имя", "title"),
}


def other_pace_button(stage: AnyStage) -> Button:
    other = Pace.BY_POST if stage.ledger.clock.pace is Pace.LIVE else Pace.LIVE
    return Button(f"Играть {PACES.title(other)}", f"settings {PACES.title(other)}")


@verb(
    "settings настройки",
    summary="Настройки игры",
    help="Название, темп, часовой пояс, обычный дедлайн и часы тишины, домашние правила и свои "
    "слова для характеристик, каст и шкал: /settings слово, затем старое и новое. Видят все, "
    "меняет мастер.",
    examples=(
        "/settings пояс Екатеринбург",
        "/settings по переписке",
        "/settings название Побег",
        "/settings дедлайн 2 дня",
        "/settings тишина 0-8",
        "/settings",
    ),
)
def settings(call: AnyCall) -> Result:
    words = call.words()
    if not words:
        return _overview(call.stage)
    house_rules = {key: text.names for key, text in call.stage.presenter.house_rules.items()}
    others = {each.names[0]: each for each in _others(call.stage)}
    subjects = {**_SUBJECTS, **house_rules, **{key: each.names for key, each in others.items()}}
    subject = words.take(Vocabulary(subjects))
    if subject in others:
        try:
            return others[subject].change(call, words)
        except Invalid as error:  # The command's first example is of another setting.
            return Notice(error.reason)
    if subject == _SEATS:
        return Instead(f"seats {words.verbatim()}")
    if subject == _ZONE:
        return _zone(words)
    if subject == _TITLE:
        return _title(call, words)
    if subject in house_rules:
        return _house_rule(call, str(subject), words)
    if pace := words.take(PACES):
        words.finish()
        return ChoosePace(pace)
    if subject != _PACE:
        raise Invalid(f"Нет настройки {quote(words.next_word)}. Весь список: /settings")
    meanings = (f"{PACES.title(pace).capitalize()}: {_PACE_MEANINGS[pace]}." for pace in Pace)
    options = ((PACES.title(pace).capitalize(), PACES.title(pace)) for pace in Pace)
    raise Ambiguous(lines("Какой темп?", *meanings), options)


def _others(stage: AnyStage) -> tuple[Setting, ...]:
    return DUE_SETTINGS + stage.presenter.settings + (OWN_WORDS,) * bool(stage.presenter.terms)


def _overview(stage: AnyStage) -> Ask:
    pace, house_rules = stage.ledger.clock.pace, stage.presenter.house_rules
    text = lines(
        bold("Настройки"),
        f"Название: {stage.ledger.title or 'нет'}",
        f"Темп: {PACES.title(pace)} ({_PACE_MEANINGS[pace]})",
        f"Часовой пояс: {zone_name(stage.ledger.time_zone)}",
        *(f"{each.names[0]}: {each.shown(stage)}" for each in _others(stage)),
        f"{SEATS_TITLE}: {stage.world.seats}",
        bold("Домашние правила") if house_rules else "",
        *(
            f"{rule.names[0]}: {rule.of(stage.house_rule(key))}"
            for key, rule in house_rules.items()
        ),
    )
    buttons = [Button("Темп", "settings темп"), Button("Часовой пояс", "settings пояс")]
    buttons.append(Button("Название", "settings название"))
    buttons += (Button(each.names[0], f"settings {each.names[0]}") for each in _others(stage))
    buttons.append(Button(SEATS_TITLE, "seats"))
    buttons += (Button(rule.names[0], f"houserule {key}") for key, rule in house_rules.items())
    return Ask(text, keyboard(buttons), cancel=False)


def _title(call: AnyCall, words: Words) -> Result:
    if not call.is_gm:
        raise GmOnly
    title = as_title(words.verbatim())
    if not title:
        return Prompt("Как назвать игру?", "settings название —")
    listed = Store(partial(games.change, game_id=call.lookup.record.id, title=title))
    return Performance(RenameGame(title), effects=(listed,))


def as_title(typed: str) -> str:
    title = " ".join(typed.split())
    return quoted[1] if (quoted := _QUOTED.fullmatch(title)) else title


@cache
def _known_zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones()}


def _zone(words: Words) -> Result:
    typed = words.verbatim()
    if not typed:
        cities = ((names[0], f"пояс {zone}") for zone, names in CITIES.items())
        raise Ambiguous("По какому городу показывать время?", cities)
    name = typed
    if offset := _OFFSET.fullmatch(typed):
        hours = int(re.sub("[−–]", "-", offset["hours"]))
        hours += 3 * ((offset["base"] or "").lower() == "мск")
        # These zones' signs are the reverse of the usual.
        name = f"Etc/GMT{-hours:+}"
    cities_found = _CITY_NAMES.match(typed)
    zone = _known_zones().get(name.lower()) or (len(cities_found) == 1 and cities_found[0])
    if not zone:
        raise Invalid(f"Не знаю пояса {quote(typed)}. Подойдёт город, UTC+5 или Asia/Tomsk.")
    return ChooseTimeZone(zone)


@button_verb("houserule")
def house_rule(call: AnyCall) -> Result:
    key, _, value = call.args.partition(" ")
    if key not in call.stage.presenter.house_rules:
        raise Invalid("Такого правила в этой игре нет.")
    if value == "?":
        return Prompt("Какое значение? Напишите число.", f"houserule {key}")
    return _house_rule(call, key, Words(value))


def _house_rule(call: AnyCall, key: str, words: Words) -> Result:
    text = call.stage.presenter.house_rules[key]
    bounds = call.stage.presenter.system.house_rules_of(call.stage.world)[key]
    if not words:
        now = text.of(call.stage.house_rule(key))
        buttons = [
            Button(label, f"houserule {key} {value}") for value, label in text.values.items()
        ]
        if bounds.high - bounds.low >= len(text.values):
            buttons.append(Button("Другое число", f"houserule {key} ?"))
        return Ask(f"{bold(text.names[0])}\nСейчас: {now}", keyboard(buttons))
    value: int | None
    choices = f"Для правила «{text.names[0]}» есть: {', '.join(text.values.values())}"
    if bounds.high - bounds.low >= len(text.values):
        choices += f" или любое число от {bounds.low} до {bounds.high}"
    try:
        number = words.take_number(bounds.low, bounds.high)
    except Invalid:
        raise Invalid(f"{choices}.") from None
    if number:
        value = -number.value if number.sign == "-" else number.value
        words.take_keyword(text.unit or "раз", "минут")
    else:
        value = words.take(Vocabulary({n: (label,) for n, label in text.values.items()}))
        if value is None and bounds.high == 1:
            value = words.take(SWITCH)
    if value is None:
        raise Invalid(f"{choices}.")
    words.finish()
    return ChangeHouseRule(key, value)


@tell.register
def _(event: PaceChosen, stage: AnyStage) -> str:
    return f"Темп: {PACES.title(event.pace)} ({_PACE_MEANINGS[event.pace]})"


@tell.register
def _(event: GameRenamed, stage: AnyStage) -> str:
    return f"Название игры: {event.before or 'не было'} → {event.after}"


@tell.register
def _(event: TimeZoneChosen, stage: AnyStage) -> str:
    return f"Часовой пояс: {zone_name(event.before)} → {zone_name(event.after)}"


@tell.register
def _(event: HouseRuleChanged, stage: AnyStage) -> str:
    rule = stage.presenter.house_rules[event.rule]
    return f"🏠 {rule.names[0]}: {rule.of(event.before)} → {rule.of(event.after)}"
