"""`/settings слово`: the group's own names for stats, castes and tracks."""

import re
from collections.abc import Iterator

from domain.game.own_words import RenameTerm, TermRenamed
from domain.game.refusals import GmOnly
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard, shortened
from tgbot.game.glossary import cased_like
from tgbot.game.orders import FULLY, together
from tgbot.game.presenter import Setting
from tgbot.game.russian import lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import tell
from tgbot.markup import bold, code
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.expressions.reading import read_roll
from tgbot.parsing.invocation import Invocation
from tgbot.parsing.numbers import SPELLED
from tgbot.parsing.spelling import FILLERS, Tier
from tgbot.parsing.text import fold
from tgbot.parsing.vocabulary import Keywords, Vocabulary
from tgbot.parsing.words import Words

LONGEST_NAME = 24

_LINE = "settings слово"
_RESETS = ("сброс", "сбросить", "вернуть", "убрать", "как было", "как в книге", "по умолчанию")
RESET = Keywords({True: (*_RESETS, "выкл", "reset")})
_ANOTHER = "другое"
_JOINT = re.compile(r"^(?>(?:[-–—=:>→,\s]++|(?:на|в|как|это|теперь|будет) )*)", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d_]{2,}(?:[- ][^\W\d_]+){0,2}")
_KEYWORDS = Keywords(
    {
        word: (word,)
        for word in (
            *("все", "кроме", "тайно", "бонус", "штраф", "плюс", "минус", "до", "ровно", "ещё"),
            *("сл", "сложность", "порог", "имя", "кличка", "вещи", "отмена", *FULLY),
        )
    }
)


def _overview(stage: AnyStage) -> str:
    return ", ".join(_renamed(stage)) or "нет"


def _renamed(stage: AnyStage) -> Iterator[str]:
    for key, names in stage.glossary.own.items():
        yield f"{stage.presenter.terms[key].title} → {names[0]}"


def _change(call: AnyCall, words: Words) -> Result:
    stage, terms = call.stage, call.stage.presenter.terms
    if not words:
        return _menu(stage)
    if not call.is_gm:
        raise GmOnly
    resets = words.take(RESET)
    if resets and (not words or words.take_everyone()):
        words.finish()
        return together(RenameTerm(key) for key in terms)
    names = {key: (*term.names, *stage.glossary.spellings(key)) for key, term in terms.items()}
    key = words.take(Vocabulary(names))
    if key is None:
        titles = ", ".join(stage.glossary.label(key, term.title) for key, term in terms.items())
        raise Invalid(f"Слова {quote(words.next_word)} здесь нет. Переименовать можно: {titles}.")
    if resets:
        words.finish()
        return RenameTerm(key)
    typed = " ".join(words.verbatim().split())
    if not typed or typed == _ANOTHER:
        return _ask_name(stage, key, at_once=bool(typed))
    name = _JOINT.sub("", typed).strip("«»\"'“”„.! ")
    if RESET.match(typed) or RESET.match(name) or fold(name) == fold(terms[key].title):
        return RenameTerm(key)
    _check(call, key, name)
    return RenameTerm(key, cased_like(terms[key].title, name))


def _menu(stage: AnyStage) -> Ask:
    text = lines(
        bold("Свои слова"),
        *_renamed(stage),
        "Что переименовать? Прежнее слово я буду понимать и дальше.",
    )
    buttons = (
        Button(shortened(stage.glossary.label(key, term.title)), f"{_LINE} {term.title}")
        for key, term in stage.presenter.terms.items()
    )
    reset = [Button("Вернуть все как в книге", f"{_LINE} сброс")] * bool(stage.glossary.own)
    return Ask(text, keyboard(buttons, 2) + keyboard(reset))


def _ask_name(stage: AnyStage, key: str, at_once: bool) -> Ask | Prompt:
    title = stage.presenter.terms[key].title
    now, line = stage.glossary.label(key, title), f"{_LINE} {title}"
    if at_once or now == title:
        return Prompt(f"Какое слово будет вместо {quote(now)}?", f"{line} —")
    buttons = (
        Button("Другое слово", f"{line} {_ANOTHER}"),
        Button("Вернуть как в книге", f"{line} сброс"),
    )
    return Ask(f"{title} → {now}", keyboard(buttons))


def _check(call: AnyCall, key: str, name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise Invalid(f"Название не поместится на кнопке: можно до {LONGEST_NAME} знаков.")
    if not _NAME.fullmatch(name):
        raise Invalid("Название — это от одного до трёх слов из букв, без цифр и знаков.")
    if meaning := next(_other_meanings(call, key, name), None):
        raise Invalid(f"Слово {quote(name)} занято: это {meaning}. Выберите другое.")


def _other_meanings(call: AnyCall, key: str, name: str) -> Iterator[str]:
    """Only of what the asker's view holds, so that a refusal gives no secret away."""
    stage, presenter, folded = call.stage, call.stage.presenter, fold(name)
    for other, term in presenter.terms.items():
        spellings = Keywords({other: stage.glossary.spellings(other, term.names)})
        if other != key and spellings.match(name):
            yield quote(stage.glossary.label(other, term.title))
    found = call.cast(guesses=False).find(folded, 0)
    if found and found.tier <= Tier.PART:
        yield f"персонаж {stage.name(found.values[0])}"
    for macro in stage.world.macros.values():
        if Keywords({True: (name,)}).match(macro.name):
            yield f"макрос {quote(macro.name)}"
    for character in stage.world.characters:
        numbers = presenter.number_names(stage, character)
        number = numbers and numbers.find(folded, 0)
        if number and number.tier <= Tier.ENDING and number.end == len(folded):
            others = (each for each in number.values if each not in presenter.terms)
            yield from (f"{quote(presenter.number_title(each))} с листа" for each in others)
    for keywords in (*presenter.keywords, _KEYWORDS):
        keyword = keywords.find(folded, 0)
        if keyword and keyword.tier <= Tier.ENDING:
            yield f"{quote(keywords.title(keyword.values[0]))} в командах"
    if folded.split()[0] in FILLERS or re.fullmatch(SPELLED, folded) or read_roll(name):
        yield "служебное слово или число"
    if command := _other_command(call, key, name):
        yield f"команда {code(f'/{command}')}"


def _other_command(call: AnyCall, key: str, name: str) -> str:
    """The name of a stat or a track becomes a command itself."""
    presenter, catalogue = call.stage.presenter, call.lookup.catalogue
    own, (first, _, rest) = presenter.terms[key].command, fold(name).partition(" ")
    line = catalogue.typed_names(presenter).line_for(Invocation(first, rest))
    verb, _, args = line.partition(" ")
    found = catalogue.find(verb, presenter)
    if Keywords({key: presenter.terms[key].names}).match(name):
        return ""
    if not own or not found or not found.summary or (rest and args.endswith(rest)):
        return ""
    return "" if f"{found.name} {args}".strip() == own else found.name


OWN_WORDS = Setting(
    ("Свои слова", "слово", "слова", "термин", "термины", "word", "words"), _overview, _change
)


@tell.register
def _(event: TermRenamed, stage: AnyStage) -> str:
    term = stage.presenter.terms.get(event.term)
    title = term.title if term else event.term
    heading = "Своё слово" if event.after else "Снова как в книге"
    return f"🏠 {heading}: {event.before or title} → {event.after or title}"
