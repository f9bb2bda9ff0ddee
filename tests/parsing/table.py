"""A small cast, vocabularies and a roll parser, as a rule system would write them."""

from tgbot.parsing.names import Cast, Named
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

LOM, SEDOY, SERY, SHCHEGOL, KABAN, GUARD_A, GUARD_B, GUARD_V = range(1, 9)
MEMBERS = (
    Named(LOM, "Лом", "Big_Lom"),
    Named(SEDOY, "Седой"),
    Named(SERY, "Серый"),
    Named(SHCHEGOL, "Лёха Щегол"),
    Named(KABAN, "Кабан"),
    Named(GUARD_A, "Вертухай-А"),
    Named(GUARD_B, "Вертухай-Б"),
    Named(GUARD_V, "Вертухай-В"),
)
CAST = Cast(MEMBERS)
STATS = Vocabulary(
    {
        "might": ("Силище", "сила"),
        "agility": ("Пронырливость", "ловкость"),
        "wits": ("Башковитость", "башка"),
        "cunning": ("Хитрожопость",),
        "health": ("Крепость",),
        "status": ("Приблатнённость", "блат"),
    }
)
LEVELS = Vocabulary({40: ("легко",), 60: ("сложно",), 70: ("очень сложно",)})
STAKES = Vocabulary(
    {
        "small": ("Малая",),
        "big": ("Большая", "по-крупному", "60+"),
        "all": ("Олл-ин", "ва-банк", "all-in"),
    }
)


def read_roll(text):
    """The arguments that were given, by name."""
    words = Words(text)
    slots = {
        "stat": Slot(STATS),
        "who": Slot(CAST),
        "level": Slot(LEVELS),
        "threshold": Slot(Words.take_threshold),
        "modifier": Slot(Words.take_modifier),
    }
    fill(words, *slots.values())
    read = {name: slot.value for name, slot in slots.items() if slot.values}
    return read | ({"reason": words.rest()} if words else {})
