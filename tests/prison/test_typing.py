"""What typed arguments come to: a command, a question, or a clear error."""

import asyncio
import random
from functools import cache
from inspect import iscoroutine

import pytest

from domain.game.characters import Rename, Role
from domain.game.events import PUBLIC
from domain.game.refusals import Refusal
from domain.prison.attacks import Attack
from domain.prison.authority import ChangeAuthority, Dispute, DisputeAuthority
from domain.prison.castes import ChangeCaste
from domain.prison.challenges import Versus
from domain.prison.checks import Check, RequestCheck
from domain.prison.cold import Chill, SetCold, Warm
from domain.prison.fights import StartFight
from domain.prison.health import Heal, Wound
from domain.prison.offences import Accuse, ChangeStrikes
from domain.prison.rolling import Attempt
from domain.prison.sheets import EditSheet, Entries, WriteSheet
from domain.prison.state import Caste, Offence, Stat, Weapon, WeaponKind
from domain.prison.weapons import GiveWeapon, HandOver, TakeWeapon
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY, SHCHEGOL, Yard
from tests.support.story import GM
from tgbot.game.call import Call, Sender
from tgbot.game.cards import Ask
from tgbot.game.stage import stage_for
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded
from tgbot.parsing.leftovers import AND_THEN
from tgbot.prison.presenter import PRISON_PRESENTER

STRENGTH, AGILITY, TOUGHNESS, CUNNING, CRED, WITS = Stat
ANYA, NEWCOMER = PLAYER[LOM], 20
VERBS = {verb.name: verb for verb in PRISON_PRESENTER.verbs}


@cache
def stage():
    yard = Yard()
    yard.do(Rename(SHCHEGOL, "Лёха Щегол"))
    yard.do(WriteSheet(("Серый", "Петренко"), role=Role.NPC))
    yard.write(LOM, strength=20, wits=40)
    yard.arm(KABAN)
    yard.do(Chill((SHCHEGOL,)))
    return stage_for(PRISON_PRESENTER, yard.game, PUBLIC, {}, yard.now)


def parsed(line, by=GM):
    verb, _, args = line.partition(" ")
    call = Call(None, Sender(by, "Кто-то"), -1, 0, stage().now, stage(), by, verb, args)
    try:
        result = VERBS[verb].parse(call)
        return asyncio.run(result) if verb in ("char", "npc") else result
    except Reworded as understood:
        return parsed(f"{verb} {understood.reworded}", by)


def choices(line, by=GM):
    """The question's labels, each with the line that it runs."""
    try:
        ask = parsed(line, by)
    except Ambiguous as doubt:
        return {label: f"{line.split()[0]} {args}" for label, args in doubt.options}
    assert isinstance(ask, Ask), ask
    return {button.label: button.line for row in ask.options for button in row}


@pytest.mark.parametrize(
    ("args", "attempt"),
    [
        *((one, Attempt(STRENGTH)) for one in ("Силище", "СИЛА", "сил", "силу", "на силище.")),
        *((one, Attempt(STRENGTH)) for one in ("cbkf", "cилa", "Лом сила")),
        ("d100 сила", Attempt(STRENGTH)),
        ("ловкость", Attempt(AGILITY)),
        ("башка", Attempt(WITS)),
        ("креп", Attempt(TOUGHNESS)),
        *((one, Attempt(CRED)) for one in ("блат", "приблатненность", "преблатненость")),
        ("хитро жопость", Attempt(CUNNING)),
        *((f"по приблатнённости {one}", Attempt(CRED, 60)) for one in ("60", "сл60", "сл 60")),
        *((f"блат {one}", Attempt(CRED, 70)) for one in ("70+", "сложность +70", "оч сложно")),
        ("креп легкий", Attempt(TOUGHNESS, 40)),
        ("60 +10 сила", Attempt(STRENGTH, 60, (10,))),
        *((one, Attempt(AGILITY, None, (10,))) for one in ("прон+10", "прон + 10")),
        ("прон –10 темно", Attempt(AGILITY, None, (-10,), "темно")),
        ("сила — ломаю 2 двери", Attempt(STRENGTH, reason="ломаю 2 двери")),
        ("ломаю дверь силой", Attempt(STRENGTH, reason="ломаю дверь")),
        ("сила Кабана бью", Attempt(STRENGTH, reason="Кабана бью")),
        ("без характеристики 60", Attempt(None, 60)),
    ],
)
def test_a_roll_is_understood_however_it_is_typed(args, attempt):
    assert parsed(f"roll {args}", ANYA) == Check(LOM, attempt)


@pytest.mark.parametrize(
    ("stat", "title"),
    [(AGILITY, "пронырливость"), (CRED, "приблатнённость"), (WITS, "башкавитость")],
)
def test_a_short_name_is_not_swallowed_by_the_long_stat_after_it(stat, title):
    assert parsed(f"roll Лом {title}") == Check(LOM, Attempt(stat))


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("check Лом сила 60 дверь", RequestCheck((LOM,), Attempt(STRENGTH, 60, reason="дверь"))),
        ("check сила Лом и Седой", RequestCheck((LOM, SEDOY), Attempt(STRENGTH))),
        (
            "check Лом сила Кабан тянет",
            RequestCheck((LOM,), Attempt(STRENGTH, reason="Кабан тянет")),
        ),
        ("check все влияние Щегол", RequestCheck((LOM, SEDOY), Attempt(listener=SHCHEGOL), True)),
        ("check Лом холод 60", RequestCheck((LOM,), Attempt(difficulty=60, against_cold=True))),
        (
            "versus Лом сила +10 Кабан прон -5",
            Versus(LOM, Attempt(STRENGTH, None, (10,)), KABAN, Attempt(AGILITY, None, (-5,))),
        ),
        ("influence Седой на охрану 60", Check(SEDOY, Attempt(None, 60, listener=Caste.GUARDS))),
        ("wound Лому", Wound((LOM,))),
        ("wound лом -1", Wound((LOM,))),
        ("wound Щеглу 2 выстрел", Wound((SHCHEGOL,), 2, "выстрел")),
        ("wound 2 лехе", Wound((SHCHEGOL,), 2)),
        ("heal все полностью", Heal((LOM, SEDOY, SHCHEGOL), 3)),
        ("heal полностью Лом", Heal((LOM,), 3)),
        ("authority Седой +1 спор с Ломом", ChangeAuthority((SEDOY,), 1, reason="спор с Ломом")),
        ("cold Седого", Chill((SEDOY,))),
        ("cold Лом 2", Chill((LOM,), 2)),
        *((f"cold Щегол {one}", SetCold((SHCHEGOL,), -2)) for one in ("=2", "=-2", "до -2")),
        ("cold задубович Щеглу", SetCold((SHCHEGOL,), -2)),
        ("warm Щегла +2", Warm((SHCHEGOL,), 2)),
        ("authority Седой +1 разрулил", ChangeAuthority((SEDOY,), 1, reason="разрулил")),
        ("authority Седой =-1", ChangeAuthority((SEDOY,), -1, relative=False)),
        ("authority Седой спор понизить", DisputeAuthority(SEDOY, Dispute.LOWER_OR_NOT)),
        ("offence режим Лом драка", Accuse((LOM,), Offence.REGIME, "драка")),
        ("zapadlo Лом +3 крыса", ChangeStrikes((LOM,), Offence.ZAPADLO, 3, reason="крыса")),
        ("caste Лом администрация", ChangeCaste(LOM, Caste.ADMINISTRATION)),
        ("caste Лом не сотрудничает", ChangeCaste(LOM, collaborator=False)),
        ("weapon Кабан лом", GiveWeapon(KABAN, Weapon("лом"))),
        ("weapon Лому заточку", GiveWeapon(LOM, Weapon("заточка"))),
        ("weapon шило Кабану", GiveWeapon(KABAN, Weapon("шило"))),
        ("weapon Лом ТТ огнестрел", GiveWeapon(LOM, Weapon("ТТ", WeaponKind.FIREARM, 2))),
        ("weapon Лом пистолет урон 3", GiveWeapon(LOM, Weapon("пистолет", WeaponKind.FIREARM, 3))),
        (
            "weapon Седому ржавая труба, урон 2, +10 к попаданию, урон -5 (тяжёлая)",
            GiveWeapon(SEDOY, Weapon("ржавая труба", WeaponKind.CONTACT, 2, 10, -5, "тяжёлая")),
        ),
        ("weapon Кабан -заточку", TakeWeapon(KABAN, "заточка")),
        ("weapon Кабан передать заточку Лому", HandOver(KABAN, LOM, "заточка")),
        (
            "fight Лом против Кабана и Щегла",
            StartFight((LOM, KABAN, SHCHEGOL), ((LOM,), (KABAN, SHCHEGOL))),
        ),
        ("attack Кабан на Лома", Attack(KABAN, LOM)),
        (
            "npc Вертухай, х2, охранник, авторитет 1",
            WriteSheet(
                ("Вертухай-А", "Вертухай-Б"), Entries(caste=Caste.GUARDS, authority=1), Role.NPC
            ),
        ),
    ],
)
def test_a_gms_command_is_understood(line, command):
    assert parsed(line) == command


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("versus Кабан сила", Versus(LOM, Attempt(STRENGTH), KABAN, Attempt(STRENGTH))),
        ("versus сила Кабан прон", Versus(LOM, Attempt(STRENGTH), KABAN, Attempt(AGILITY))),
        (
            "influence Щегол против башка",
            Versus(LOM, Attempt(listener=SHCHEGOL), SHCHEGOL, Attempt(WITS)),
        ),
        (
            "influence Щегла Кабана не трогать",
            Check(LOM, Attempt(reason="Кабана не трогать", listener=SHCHEGOL)),
        ),
        (
            "influence охрану прошу курева",
            Check(LOM, Attempt(reason="прошу курева", listener=Caste.GUARDS)),
        ),
        ("fight Кабан", StartFight((LOM, KABAN))),
        ("char сил 30", EditSheet(LOM, Entries({STRENGTH: 30}))),
    ],
)
def test_a_player_need_not_name_their_own_character(line, command):
    assert parsed(line, ANYA) == command


@pytest.mark.parametrize(
    "text",
    [
        "Маша, пария, сил 20, прон -10",
        "Маша пария сил 20 прон -10",
        "Маша сил 20 прон -10 пария",
        "Маша сил 20 пария прон -10 ",
        "Маша каста пария сил20 прон-10",
        "сил=20, прон=-10, парии, Маша",
        "Анкета персонажа\n\n• Имя: Маша\n• Каста: пария\n💪 Силище — 20\nПронырливость:\xa0−10",
        "Маша\nСилище: +20\nПронырливость: −10\nКаста: парии\nАвторитет: 0\nЗдоровье: 0",
    ],
)
def test_a_sheet_is_the_same_however_it_is_laid_out(text):
    entries = Entries({STRENGTH: 20, AGILITY: -10}, Caste.OUTCASTS)
    assert parsed(f"char {text}", NEWCOMER) == WriteSheet(("Маша",), entries)


@pytest.mark.parametrize("name", ["Зек 228", "Силач", "Старый Вор", "Шнырь <b>&_*"])
def test_a_name_is_kept_as_typed(name):
    assert parsed(f"char {name}", NEWCOMER) == WriteSheet((name,))


@pytest.mark.parametrize(
    ("by", "line", "label", "command"),
    [
        (ANYA, "roll пр", "Пронырливость", Check(LOM, Attempt(AGILITY))),
        (ANYA, "roll сила и хитр", "Хитрожопость", Check(LOM, Attempt(CUNNING))),
        (ANYA, "roll d100+20 сила", "Это число с листа", Check(LOM, Attempt(STRENGTH))),
        (
            ANYA,
            "roll сил бью легко",
            "Условие броска",
            Check(LOM, Attempt(STRENGTH, 40, (), "бью")),
        ),
        (
            ANYA,
            "roll сижу тихо",
            "Силище +20 · 71%",
            Check(LOM, Attempt(STRENGTH, reason="сижу тихо")),
        ),
        (ANYA, "roll хитр +70", "Сложность 70", Check(LOM, Attempt(CUNNING, 70))),
        (ANYA, "roll хитр +70", "Бонус +70", Check(LOM, Attempt(CUNNING, None, (70,)))),
        (ANYA, "roll сила 20", "Это число с листа", Check(LOM, Attempt(STRENGTH))),
        (ANYA, "roll башка 40", "Сложность 40", Check(LOM, Attempt(WITS, 40))),
        (
            ANYA,
            "roll сил 2 двери",
            "Часть пояснения",
            Check(LOM, Attempt(STRENGTH, reason="2 двери")),
        ),
        (ANYA, "roll сила бью 60", "Условие броска", Check(LOM, Attempt(STRENGTH, 60, (), "бью"))),
        (ANYA, "roll сила бью 60", "Пояснение", Check(LOM, Attempt(STRENGTH, reason="бью 60"))),
        (
            ANYA,
            "roll 60 +5 тяну",
            "Силище +20 · 66%",
            Check(LOM, Attempt(STRENGTH, 60, (5,), "тяну")),
        ),
        (ANYA, "influence Кабан блат", "Обычное влияние", Check(LOM, Attempt(listener=KABAN))),
        (GM, "wound Лом +1", "Лечить: +1", Heal((LOM,))),
        (GM, "heal Лом -1", "Ранить: −1", Wound((LOM,))),
        (GM, "wound 2 обвал", "Все игроки", Wound((LOM, SEDOY, SHCHEGOL), 2, "обвал")),
        (GM, "wound Се", "Седой", Wound((SEDOY,))),
        (GM, "wound Лом выстрел 2", "Величина", Wound((LOM,), 2, "выстрел")),
        (GM, "cold Щегол 2", "Ещё на две ступени", Chill((SHCHEGOL,), 2)),
        (GM, "authority Седой 2", "Ровно 2", ChangeAuthority((SEDOY,), 2, relative=False)),
        (GM, "weapon Лом нож 2", "Урон 2", GiveWeapon(LOM, Weapon("нож", damage=2))),
        (GM, "attack Кабан из-за угла", "Лом", Attack(LOM, KABAN, "из-за угла")),
        (GM, "versus Кабан сила", "Лом", Versus(LOM, Attempt(STRENGTH), KABAN, Attempt(STRENGTH))),
        (GM, "influence Кабан 60", "Седой", Check(SEDOY, Attempt(None, 60, listener=KABAN))),
    ],
)
def test_a_doubt_is_asked_about_and_the_answer_settles_it(by, line, label, command):
    assert parsed(choices(line, by)[label], by) == command


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roll Лом сила 150", "от 1 до 100"),
        ("roll Лом сила 60 70", "дважды"),
        ("check Лом Вася сила", "«Вася»"),
        ("versus Лом Кабан сила 60", "нет сложности"),
        ("influence Лом работяги против башка", "Каста не может"),
        ("wound Лом 5", "от 1 до 3"),
        ("weapon Лом нож урон 7", "от 1 до 3"),
        ("char Маша, сил 200", "до \\+100"),
        ("char Маша, сил 20, сила 30", "дважды"),
        ("npc 123", "буква"),
        ("npc Все", "другое имя"),
        ("roll Вася сила", "«Вася»"),
    ],
)
def test_a_wrong_command_is_told_its_cause(line, cause):
    with pytest.raises(Invalid, match=cause):
        parsed(line)


PIECES = (
    "Лом|Кабану|Се|все|#4|#99|@x|сила|пр|башка|холод|влияние|против|работяги|спор|режим|ещё|до|"
    "урон|забрать|передать|стоп|удар|attack|x3|0|2|20|70+|+1|-2|=3|=-1|+70|99999|—|-|,|:|(|\n|🎲"
)


def settles(line, by, questions_left=8):
    """Whether taking the first answer each time leads to a result or an error."""
    try:
        if iscoroutine(result := parsed(line, by)):
            result.close()  # A bare /roll looks through the history, and there is none here.
    except Ambiguous as doubt:
        answer = f"{line.split()[0]} {doubt.options[0][1]}"
        lines = answer.split(AND_THEN)
        return questions_left > 0 and all(settles(each, by, questions_left - 1) for each in lines)
    except (Invalid, Refusal):
        pass
    return True


@pytest.mark.parametrize("verb", VERBS)
def test_any_words_end_in_a_result_or_an_error_after_a_few_questions(verb):
    chance = random.Random(verb)
    for _ in range(200):
        line = " ".join([verb, *chance.choices(PIECES.split("|"), k=chance.randrange(6))])
        by = GM if VERBS[verb].gm else chance.choice((GM, ANYA, NEWCOMER))
        assert settles(line, by), line
