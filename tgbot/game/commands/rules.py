"""`/rules`: a rule, our reading of it, and this game's house rules."""

from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Notice, Result, keyboard, shortened
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.presenter import RulePage
from tgbot.game.verbs import verb
from tgbot.markup import bold
from tgbot.parsing.errors import Ambiguous, quote
from tgbot.parsing.vocabulary import Vocabulary

_OTHER_GAMES_FILE = (
    "Файлом меняют только правила своей системы. Чтобы начать по нему новую игру, "
    "пришлите его в группу с подписью /newgame."
)


@verb(
    "rules правила правило",
    summary="Правила игры",
    help="Правило из книги, наша трактовка спорных мест и домашние правила этой игры.",
    examples=("/rules",),
    needs_game=False,
    literal=True,
)
def rules(call: AnyCall) -> Result:
    if call.upload and not call.args:
        return Notice(_OTHER_GAMES_FILE)
    catalogue, words = call.lookup.catalogue, call.words()
    presenter = call.presenter
    prefix = "rules"
    if presenter is None:
        key = words.take(catalogue.system_names)
        if key is None:
            titles = (each.title for each in catalogue.presenters.values())
            raise Ambiguous("Какие правила?", ((each, f"{each} {call.args}") for each in titles))
        presenter = catalogue.presenters[key]
        prefix = f"rules {presenter.title}"
    pages = presenter.rule_pages
    asked = words.next_word if words else ""
    place = words.take(Vocabulary(dict(enumerate(page.names for page in pages))), anywhere=True)
    if place is not None:
        contents = ((Button("Все разделы", prefix),),)
        return Ask(_page_text(call, presenter, pages[place]), contents, cancel=False)
    lead = f"Раздела про {quote(asked)} нет. Есть такие:" if asked else "О чём рассказать?"
    buttons = (
        Button(shortened(page.names[0]), f"{prefix} {as_in_book.names[0]}")
        for page, as_in_book in zip(pages, presenter.book.rule_pages, strict=True)
        if page.listed
    )
    return Ask(f"{bold(f'Правила: «{presenter.title}»')}\n{lead}", keyboard(buttons))


def _page_text(call: AnyCall, presenter: AnyPresenter, page: RulePage) -> str:
    parts = [f"{bold(page.names[0])}\n{page.rule}"]
    if page.reading:
        parts.append(f"{bold('Наша трактовка')}\n{page.reading}")
    system = presenter.system
    world = call.game.world if call.game else system.new_game().world
    for key in page.house_rules:
        text = presenter.house_rules[key]
        value = system.house_rule(world, key)
        parts.append(f"🏠 Домашнее правило «{text.names[0]}»: {text.of(value)}")
    return "\n\n".join(parts)
