"""The book's terms, and the everyday words that people type for them. A title comes first."""

from domain.prison.influence import AUTHORITY
from domain.prison.state import Caste, Move, Offence, Stat, WeaponKind
from tgbot.game.glossary import BookTerm
from tgbot.game.roll_terms import NO_STAT
from tgbot.parsing.vocabulary import Keywords, Vocabulary

STAT_NAMES = {
    Stat.STRENGTH: ("Силище", "сила", "сил", "мощь", "str", "strength"),
    Stat.AGILITY: ("Пронырливость", "прон", "ловкость", "проворство", "dex", "agility"),
    Stat.TOUGHNESS: ("Крепкотелость", "креп", "крепость", "выносливость", "телосложение"),
    Stat.CUNNING: ("Хитрожопость", "хитр", "хитрость"),
    Stat.CRED: ("Приблатнённость", "блат", "приблат", "блатота", "понятия"),
    Stat.WITS: ("Башковитость", "башка", "ум", "интуиция", "интеллект", "смекалка"),
}
STATS = Vocabulary(STAT_NAMES)
# For where the word may as well be part of a name or a reason.
EXACT_STATS = Keywords(STAT_NAMES)
NUMBERS = Vocabulary[str](
    {**{stat.value: names for stat, names in STAT_NAMES.items()}, AUTHORITY: ("Авторитет",)}
)


DIFFICULTIES = Keywords(
    {
        30: ("Очень легко", "оч легко", "очень лёгкий", "оч лёгкий"),
        40: ("Легко", "лёгкий"),
        50: ("Обычно", "обычный", "стандарт", "стандартный"),
        60: ("Сложно", "сложный", "трудно", "трудный"),
        70: ("Очень сложно", "оч сложно", "очень сложный", "оч сложный", "очень трудно"),
    }
)

_CASTES = {
    Caste.BOSSES: ("авторитеты", "авторитет", "блатные", "вор", "воры"),
    Caste.WORKERS: ("работяги", "работяга", "мужик", "мужики"),
    Caste.OUTCASTS: ("парии", "пария", "парий"),
    Caste.ACTIVISTS: ("активисты", "активист", "активистка", "актив"),
    Caste.GUARDS: ("охранники", "охранник", "охранница", "охрана"),
    Caste.ADMINISTRATION: ("администрация", "начальство", "админ"),
}
CASTES = Vocabulary(_CASTES)

COLLABORATION = Keywords(
    {
        True: ("сотрудничает", "сотрудничает с администрацией", "сотрудничество", "стукач"),
        False: ("не сотрудничает", "не стукач"),
    }
)

OFFENCES = Vocabulary(
    {
        Offence.ZAPADLO: ("Западло", "понятия"),
        Offence.REGIME: ("Нарушение режима", "режим", "нарушение"),
    },
    prefixes=False,
)

MOVES = Keywords(
    {
        Move.ATTACK: ("Удар", "ударить", "бью", "атака"),
        Move.FLEE: ("Сбежать", "бежать", "побег"),
        Move.GRAPPLE: ("Захват", "схватить"),
        Move.DISARM: ("Обезоружить", "обезоруживание"),
        Move.PICK_UP: ("Поднять", "подобрать"),
        Move.WAIT: ("Ждать", "жду"),
    }
)

WEAPON_KINDS = Vocabulary(
    {
        WeaponKind.CONTACT: ("контактное", "ближнее", "ближний бой", "холодное"),
        WeaponKind.FIREARM: ("огнестрел", "огнестрельное", "дальнобойное"),
        WeaponKind.THROWN: ("метательное", "метательный"),
    },
    prefixes=False,
)

HEALTH_TRACK, COLD_TRACK = "health", "cold"

TERMS: dict[str, BookTerm] = {
    **{stat.value: BookTerm(names, f"roll {names[0]}") for stat, names in STAT_NAMES.items()},
    **{caste.value: BookTerm(names) for caste, names in _CASTES.items()},
    AUTHORITY: BookTerm(("Авторитет", "авт"), "authority"),
    HEALTH_TRACK: BookTerm(("Здоровье", "хп", "раны"), "health"),
    COLD_TRACK: BookTerm(("Морозко", "холод", "мороз"), "cold"),
    Offence.ZAPADLO.value: BookTerm(("Западло",), "zapadlo"),
    Offence.REGIME.value: BookTerm(
        ("Нарушение режима", "режим", "нарушение"), "regime", short="режим"
    ),
}
_OTHER_KEYWORDS = ("Каста", "масть", "Влияние", "встречный", "спор", "чисто", "Оружие", "Состояние")
KEYWORDS = (
    DIFFICULTIES,
    COLLABORATION,
    Keywords({word: (word,) for word in (NO_STAT, *_OTHER_KEYWORDS)}),
)
