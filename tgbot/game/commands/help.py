"""`/help`, and what the bot says when it cannot tell what is wanted."""

from collections.abc import Iterable

from tgbot.game.call import AnyCall
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Card, Instead, Notice, Result, keyboard
from tgbot.game.russian import lines
from tgbot.game.verbs import Verb, button_verb, verb
from tgbot.markup import bold, clip, code
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.invocation import Invocation
from tgbot.parsing.vocabulary import Vocabulary


@button_verb("unknown", needs_game=False)
def unknown(call: AnyCall) -> Result:
    """The likely command is offered on a button, with the same arguments."""
    catalogue = call.lookup.catalogue
    name, _, args = call.args.partition(" ")
    line = catalogue.typed_names(call.presenter).likely(Invocation(name, args))
    refusal = f"Не знаю команды {quote('/' + name)}."
    if line is None:
        return Notice(f"{refusal} Список команд: /help")
    near, *words = line.split()
    found = catalogue.find(near, call.presenter)
    if found and near.isascii() and not name.isascii():
        near = found.names[:2][-1]  # In the language that the person typed in.
    label = clip(" ".join([f"/{near}", *words]), LABEL_WIDTH[1])
    return Ask(f"{refusal} Может быть, /{near}?", ((Button(label, line, "primary"),),))


@button_verb("staleprompt", needs_game=False)
def stale_prompt(call: AnyCall) -> Result:
    return Notice("Этот вопрос задан не вам или уже закрыт. Наберите команду сами: /help")


def _listing(verbs: Iterable[Verb]) -> str:
    return lines(*(f"/{each.name} — {each.summary}" for each in verbs))


def _verb_help(found: Verb, call: AnyCall) -> str:
    return lines(
        f"{bold(found.summary)}{' (для мастера)' * found.gm}",
        ", ".join(f"/{name}" for name in found.names),
        found.help,
        *map(code, call.examples(found)),
    )


@verb(
    "help помощь справка команды",
    summary="Команды и примеры",
    examples=("/help бросок", "/help"),
    everyday=True,
    literal=True,
    needs_game=False,
)
def help(call: AnyCall) -> Result:
    catalogue, presenter = call.lookup.catalogue, call.presenter
    typed = [each for each in catalogue.verbs(presenter) if each.summary]
    pages = {
        "": ("Главное", catalogue.menu(presenter)),
        "игроку": ("Игроку", [each for each in typed if not each.gm]),
        "мастеру": ("Мастеру", [each for each in typed if each.gm]),
    }
    topic = call.args.casefold()
    if topic not in pages:
        return _about(call)
    title, verbs = pages[topic]
    others = (Button(name, f"help {key}") for key, (name, _) in pages.items() if key != topic)
    footer = lines(
        "Команда без слов открывает кнопки.",
        "Можно писать и по-русски, но из-за настройки приватности Telegram может не передать мне "
        "такую команду. Тогда выберите её в меню или сделайте меня админом.",
        "Всё, что после тире или в кавычках, — только пояснение.",
        f"Подробнее о команде: {code('/help бросок')}",
    )
    return Ask(f"{bold(title)}\n{_listing(verbs)}\n\n{footer}", keyboard(others), cancel=False)


def _likely_name(call: AnyCall, word: str) -> str | None:
    line = call.lookup.catalogue.typed_names(call.presenter).likely(Invocation(word))
    return line and line.split()[0]


def _about(call: AnyCall) -> Result:
    catalogue = call.lookup.catalogue
    names = catalogue.typed_names(call.presenter)
    word = call.args.lstrip("/ ").split()[0] if call.args.strip("/ \n") else call.args
    known = names.resolve(Invocation(word))
    rule_pages = call.presenter.rule_pages if call.presenter else ()
    if not known and Vocabulary({page: page.names for page in rule_pages}).match(word):
        return Instead(f"rules {word}")
    name = known[0] if known else _likely_name(call, word)
    if name is None:
        raise Invalid(f"Не знаю команды {quote(word)}. Правила игры — в /rules.")
    found = catalogue.find(name, call.presenter)
    found = found or catalogue.find(name, catalogue.systems_with(name)[0])
    assert found is not None
    return Card(_verb_help(found, call))
