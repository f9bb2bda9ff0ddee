"""A weapon as it is typed: «обрез огнестрел, урон 3, попадание -10 — ржавый»."""

import re
from dataclasses import replace

from domain.game import limits
from domain.prison import weapons as rules
from domain.prison.state import WORST, Weapon, WeaponKind
from tgbot.parsing import strays
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.numbers import bounded
from tgbot.parsing.text import fold
from tgbot.parsing.vocabulary import Keywords
from tgbot.parsing.words import Words
from tgbot.prison.vocabulary import WEAPON_KINDS

_GUNS = Keywords(
    {True: ("пистолет", "револьвер", "автомат", "винтовка", "ружьё", "обрез", "дробовик")}
)
# «/оружие Лому заточку» should put «заточка» on the sheet.
_DECLINED = Keywords(
    {
        name: (name,)
        for name in (
            "заточка",
            "дубинка",
            "финка",
            "бритва",
            "труба",
            "палка",
            "винтовка",
            "кирка",
            "лопата",
        )
    }
)
_NO_DICE = "Урон оружия — число от 1 до 3."
_NOTE = re.compile(
    r"\s+[-–—]+\s+(?![0-9])(?P<after_dash>.*)"
    r"|\((?P<in_brackets>(?>(?:[^()]|\([^()]*+\)?)*))\)?",
    re.DOTALL,
)
_WORD = re.compile(r"[^\s,;]+")
_AMOUNT = r"(?P<sign>[-+]?) ?(?P<amount>[0-9]+)(?!\w)"
_HEALTH = r"(?:к здоровью|здоровь[яе]|хп|hp|ран[аыу])(?!\w)"
_TO_HIT = (
    re.compile(rf"(?:попадани[ея]|попад|точность|меткость)[ :=]*{_AMOUNT}"),
    re.compile(rf"{_AMOUNT} (?:к|на) попадани[юе]"),
)
_TO_DAMAGE = (
    re.compile(rf"бросок урона[ :=]*{_AMOUNT}"),
    re.compile(rf"{_AMOUNT} (?:к|на) (?:броску )?урон[уа]?"),
)
_DAMAGE = (
    re.compile(r"(?:урон[ :=]*|(?:снимает|отнимает) )?(?P<sign>)-? ?(?P<amount>[0-9]+) " + _HEALTH),
    re.compile(rf"урон(?:ом)?[ :=]*{_AMOUNT}"),
    re.compile(rf"{_AMOUNT} урона?(?!\w)"),
)
_LOOSE_NUMBER = re.compile(r"[-+] ?[0-9]+(?!\w)|[1-3](?![^\s,;])")


def read_weapon(typed: Words, owner: str) -> Weapon:
    typed.leftover().check(
        (strays.COMMAND, strays.SECRET, replace(strays.DICE, hint=_NO_DICE, starts=""))
    )
    description, note = _split_note(typed.verbatim())
    tail = f" — {note}" if note else ""
    words = Words(description)
    name: list[str] = []
    kind: WeaponKind | None = None
    numbers: dict[str, int] = {}
    while words:
        try:
            if name and (found := words.take(WEAPON_KINDS)):
                kind = found
            elif not (name and _take_number(words, numbers)):
                if not words.take_pattern(_WORD):
                    break
                name.append(words.text[words.last.start : words.last.end])
        except Ambiguous as doubt:
            options = [(label, f"{owner} {args}{tail}") for label, args in doubt.options]
            raise Ambiguous(doubt.question, options) from None
    if not name:
        raise Invalid("Не вижу названия оружия.")
    if len(name) == 1 and name[0].islower():
        name = list(_DECLINED.match(name[0])) or name
    kind = kind or _kind_by_name(name)
    damage = numbers.get("damage", rules.usual_damage(kind))
    to_hit, to_damage = numbers.get("to_hit", 0), numbers.get("to_damage", 0)
    return Weapon(" ".join(name), kind, damage, to_hit, to_damage, note)


def _split_note(text: str) -> tuple[str, str]:
    """Brackets may hold both terms and a note, as on a sheet: «нож (урон 2, ржавый)»."""
    notes: list[str] = []

    def terms_in(found: re.Match[str]) -> str:
        if found["in_brackets"] is None:
            notes.append(found["after_dash"])
            return ""
        parts = found["in_brackets"].split(", ")
        notes.extend(part for part in parts if not _is_a_term(part))
        return f" {', '.join(filter(_is_a_term, parts))} "

    return _NOTE.sub(terms_in, text), ", ".join(filter(None, notes))


def _is_a_term(text: str) -> bool:
    folded, numbers = fold(text).strip(), (*_TO_HIT, *_TO_DAMAGE, *_DAMAGE)
    return bool(WEAPON_KINDS.match(text)) or any(each.fullmatch(folded) for each in numbers)


def _kind_by_name(name: list[str]) -> WeaponKind:
    """«Пистолет» and «метательный нож» say what they are."""
    if any(map(_GUNS.match, name)):
        return WeaponKind.FIREARM
    return next(iter(WEAPON_KINDS.match(name[0])), WeaponKind.CONTACT)


def _take_number(words: Words, numbers: dict[str, int]) -> bool:
    for field, patterns in (("to_hit", _TO_HIT), ("to_damage", _TO_DAMAGE), ("damage", _DAMAGE)):
        if not (found := next(filter(None, map(words.take_pattern, patterns)), None)):
            continue
        amount = bounded(found["amount"], 0, limits.MODIFIER)
        if field == "damage" and found["sign"] and amount > -WORST:
            field = "to_damage"
        elif field == "damage" and found["sign"]:
            raise _what_number(words, found["sign"] + found["amount"])
        elif field == "damage" and not 1 <= amount <= -WORST:
            raise Invalid("Урон оружия — от 1 до 3. Бонус к броску пишется со знаком: урон +10.")
        value = -amount if found["sign"] == "-" else amount
        if numbers.setdefault(field, value) != value:
            raise Invalid(f"{quote(found[0])}: для этого уже указано другое число.")
        return True
    if found := words.take_pattern(_LOOSE_NUMBER):
        raise _what_number(words, found[0].replace(" ", ""))
    return False


def _what_number(words: Words, typed: str) -> Ambiguous:
    amount = typed.lstrip("+-")
    options = [("К попаданию", f"попадание {typed}"), ("К броску урона", f"бросок урона {typed}")]
    if amount in ("1", "2", "3"):
        options.insert(0, (f"Урон {amount}", f"урон {amount}"))
    return words.ask(f"Что значит {typed[:10]}?", options)
