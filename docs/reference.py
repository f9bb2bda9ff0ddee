"""`python -m docs.reference` writes the pages that are made from the bot's own tables."""

from collections.abc import Iterable
from pathlib import Path

from domain.own.system import OWN
from tgbot import markup
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.verbs import Verb
from tgbot.systems import PRESENTERS, catalogue_of

FOLDER = Path(__file__).parent
_NOTICE = "<!-- Made by `python -m docs.reference`: change the bot's tables, not this file. -->"
_TAGS = {markup.BOLD: ("**", "**"), markup.ITALIC: ("*", "*"), markup.CODE: ("`", "`")}


def pages() -> dict[str, str]:
    books = (each for each in PRESENTERS if each.system is not OWN)  # Its guide is written by hand.
    rules = {f"rules-{each.system.key}.md": _rules(each) for each in books}
    return {"commands.md": _commands(), **rules}


def _page(*blocks: str) -> str:
    return "\n\n".join((_NOTICE, *blocks)) + "\n"


def _markdown(text: str, line_break: str = "\\\n") -> str:
    paragraphs = markup.render(text, _TAGS, str).split("\n\n")
    return "\n\n".join(paragraph.replace("\n", line_break) for paragraph in paragraphs)


def _commands() -> str:
    return _page(
        "# Команды",
        "У каждой команды есть латинское имя для меню Telegram и русские. Команда без слов "
        "открывает кнопки. **М** — только для мастера. Эту же справку даёт `/help`.",
        "Русские имена надёжны, если бот — админ группы или у него выключен режим приватности. "
        "Иначе Telegram обещает передать только команду с именем бота, как её вставляет меню; "
        "о русских командах его документация молчит.",
        "## В любой игре",
        _table(catalogue_of(PRESENTERS).shared),
        *(block for each in PRESENTERS for block in (f"## {each.title}", _table(each.verbs))),
    )


def _table(verbs: Iterable[Verb]) -> str:
    rows = ["| Команда | Что делает | Примеры |", "|---|---|---|"]
    for verb in verbs:
        if verb.summary:
            names = " ".join(f"`/{name}`" for name in verb.names) + " **М**" * verb.gm
            meaning = _markdown(f"{verb.summary}. {verb.help}".strip(), "<br>")
            examples = "<br>".join(
                "<br>".join(f"`{line}`" for line in example.split("\n"))
                for example in verb.examples
            )
            rows.append(f"| {names} | {meaning} | {examples} |")
    return "\n".join(rows)


def _rules(presenter: AnyPresenter) -> str:
    blocks = [
        f"# «{presenter.title}»: как играет бот",
        f"{presenter.blurb} Где книга правил молчит, действует наша трактовка: она помечена. "
        "Домашние правила мастер меняет в `/settings`, а эти же разделы показывает `/rules`.",
    ]
    for page in presenter.rule_pages:
        blocks += [f"## {page.names[0]}", _markdown(page.rule)]
        if page.reading:
            blocks.append(f"**Наша трактовка.** {_markdown(page.reading)}")
        for key in page.house_rules:
            text, default = presenter.house_rules[key], presenter.system.house_rules[key].default
            blocks.append(f"**Домашнее правило «{text.names[0]}».** Обычно: {text.of(default)}.")
    return _page(*blocks)


if __name__ == "__main__":
    for name, content in pages().items():
        (FOLDER / name).write_text(content, encoding="utf-8")
