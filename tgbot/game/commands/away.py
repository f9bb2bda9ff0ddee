"""`/away`: a player's absence, told by themselves or by a GM."""

import re
from datetime import UTC, datetime

from domain.game import absences as rules
from tgbot.game.absence_text import away_mark
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard, shortened
from tgbot.game.due_text import day_and_hour
from tgbot.game.orders import together
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.verbs import verb
from tgbot.parsing.dates.phrase import MONTHS
from tgbot.parsing.dates.reading import Reading, read_moment, trailing_moment
from tgbot.parsing.errors import Invalid, Reworded
from tgbot.parsing.leftovers import with_reason
from tgbot.parsing.names import Cast, Named
from tgbot.parsing.targets import lone_name, may_be_a_name
from tgbot.parsing.text import fold
from tgbot.parsing.words import Words

_MEMBER = re.compile(r"игрок (?P<member>[0-9]{1,9})(?!\w)")
_SELF = re.compile(r"я(?!\w)")
_BACK = re.compile(
    r"(?:вернул(?:ся|ась|ись)|снова (?:в игре|тут|здесь)|back)(?!\w)"
    r"|(?:вернуть(?:ся)?|конец|окончен|закончен|закончился|кончился|закончить|отмен(?:а|ить)"
    r"|снять|стоп|выкл|тут|здесь|на месте|off)(?=[.!]*$| +[#@])"
)
_NO_DATE = re.compile(r"(?:без срока|бессрочно|надолго|пока не вернусь|до возвращения)(?!\w)")
_OWN_DATE = re.compile("своя дата")
_FROM = re.compile(r"\bсо? +(?:след\w+ )?(?P<day>[\w.]+)")
_RANGE = re.compile(rf"[0-9] ?- ?[0-9]{{1,2}}(?: (?:{'|'.join(MONTHS)})\b|\.[0-9])")
_BARE_NUMBER = re.compile(r"(?:до|по|к) (?P<number>[0-9]{1,2})")
_NAME = re.compile(r"@\w|[А-ЯЁ][а-яё]{2}")
_WORD_END = re.compile(r"[^\s,;]+")
_LONGEST_DATE = 8  # In words.
_SPANS = ("на 3 дня", "на неделю", "на 2 недели", "на месяц")


@verb(
    "away отпуск",
    summary="Отпуск: меня не ждать",
    help="Проверки для «всех» обойдут вас, напоминаний не будет, а в /party появится отметка. "
    "Отпуск кончится сам, а раньше срока — по «/away вернулся». Мастер может назвать игрока.",
    examples=("/away на 2 недели", "/away до понедельника экзамены", "/away"),
)
def away(call: AnyCall) -> Result:
    words = call.words()
    is_back = words.take_pattern(_BACK)
    members = _take_members(call, words)
    is_back = is_back or words.take_pattern(_BACK)
    if not members:
        return _ask_who(call)
    if not call.is_gm and members != [call.member]:
        raise rules.NotYourAbsence
    if is_back:
        words.finish()
        return together(map(rules.ComeBack, members))
    head = " ".join(("away", *(f"игрок {member}" for member in members)))
    if words.take_pattern(_OWN_DATE):
        question = "До какого числа? Например: «до 10 января» или «на 5 дней»."
        return Prompt(question, f"{head} {words.verbatim()}".strip())
    words.expect(lone_name(call.cast(guesses=False)))
    if words.take_pattern(_NO_DATE):
        return _go(members, None, words.rest())
    if _names_a_start(call, words):
        raise Invalid("Отпуск начинается сразу: в день отъезда напишите, до какого он числа.")
    reading = _take_date(call, words)
    reason = words.rest()
    if reading and not reading.doubt:
        return _go(members, reading.moments[0], reason)
    return _ask_until(call, members, head, reading, reason)


def _go(members: list[int], until: datetime | None, reason: str) -> Result:
    return together(rules.GoAway(member, until, reason) for member in members)


def _take_members(call: AnyCall, words: Words) -> list[int]:
    """Those named by their own names or their characters'. Empty if a GM has to be asked."""
    stage, cast = call.stage, call.cast(guesses=False)
    known = (each for each in stage.people.values() if each.user_id)
    people = Cast((Named(p.member, p.name, p.username) for p in known), guesses=False)
    members: list[int] = []
    while True:
        if words.take_pattern(_SELF):
            members.append(call.member)
        elif (found := words.take_pattern(_MEMBER)) and int(found["member"]) in stage.people:
            members.append(int(found["member"]))
        elif found:
            raise Invalid("Такого игрока я не знаю.")
        elif (who := words.take_name(cast)) is not None:
            if (owner := stage.game.character(who).owner) is None:
                raise Invalid(f"{stage.name(who)}: у этого персонажа нет игрока.")
            members.append(owner)
        elif (member := words.take_name(people)) is not None:
            members.append(member)
        else:
            break
    if _NAME.match(words.next_word) and may_be_a_name(fold(words.next_word)) and not members:
        raise words.unknown_name()
    if members or not call.is_gm:
        return list(dict.fromkeys(members)) or [call.member]
    if call.reply.member:
        return [call.reply.member]
    return [call.member] * bool(call.own and words)


def _names_a_start(call: AnyCall, words: Words) -> bool:
    """«С 5 по 10 января», «5-10 января», «с пятницы»; but not «с семьёй»."""
    days = (each["day"] for each in _FROM.finditer(words.exposed, words.position))
    is_range = _RANGE.search(words.exposed, words.position)
    return bool(is_range) or any(day[0].isdigit() or read_moment(day, call.now) for day in days)


def _take_date(call: AnyCall, words: Words) -> Reading | None:
    """Before the reason. One that follows the reason is moved there."""
    now, start = call.stage.local(call.now), words.position
    ends = [word.end() for word in _WORD_END.finditer(words.exposed, start)][:_LONGEST_DATE]
    for end in reversed(ends):
        if reading := read_moment(words.text[start:end].strip(" ,:"), now):
            words.skip_to(end)
            if bare := _BARE_NUMBER.fullmatch(words.exposed[start:end].strip(" ,:")):
                day = read_moment(f"до {bare['number']} числа", now) or Reading(())
                return Reading(day.moments + reading.moments, "Это число месяца или час?")
            if trailing_moment(words.text[end:], now):
                raise Invalid("Здесь две даты. Оставьте одну: до какого времени отпуск.")
            return reading
    late = trailing_moment(words.text[start:], now, has_reason=False)
    if late and read_moment(late.words, now):
        head = f"{words.text[:start]} {late.words}"
        raise Reworded(with_reason(head, late.rest.strip(" ,—–-")).strip())
    return None


def _ask_who(call: AnyCall) -> Ask:
    stage = call.stage
    owners = (each.owner for each in stage.world.living() if each.owner is not None)
    members = list(dict.fromkeys((*owners, call.member)))[:MOST_NAMES]
    buttons = (
        Button(shortened(stage.member_name(each)), f"away игрок {each} {call.args}")
        for each in members
    )
    marks = ((stage.member_name(each), away_mark(stage, each)) for each in stage.world.away)
    absent = (dotted(name, mark) for name, mark in marks if mark)
    return Ask(lines(*absent, "Чей отпуск?"), keyboard(buttons))


def _ask_until(
    call: AnyCall, members: list[int], head: str, reading: Reading | None, reason: str
) -> Ask:
    stage = call.stage

    def choice(label: str, args: str) -> Button:
        return Button(label[0].upper() + label[1:], with_reason(f"{head} {args}", reason))

    buttons = [
        choice(f"до {day_and_hour(stage, each)}", f"до {each.astimezone(UTC):%d.%m.%Y %H:%M} UTC")
        for each in (reading.moments if reading else ())
    ] or [choice(span, span) for span in _SPANS]
    buttons += (choice("до числа…", _OWN_DATE.pattern), choice("без срока", "без срока"))
    mark = away_mark(stage, members[0]) * (len(members) == 1)
    if mark:
        buttons.insert(0, Button("Снова в игре", f"{head} вернулся", "primary"))
    who = dotted(listed(map(stage.member_name, members)), mark)
    doubt = reading.doubt if reading else ""
    return Ask(
        lines(who, doubt, "Отпуск на сколько?" * (not doubt.endswith("?"))), keyboard(buttons, 2)
    )
