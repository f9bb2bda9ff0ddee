"""A game as a forum post."""

from typing import BinaryIO

from tgbot import markup
from tgbot.chronicle.export.cast import descriptions_of
from tgbot.chronicle.export.placing import with_results_placed
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.export.story import Beat, Kind, beats, day, last_stage, session_title
from tgbot.game.party import game_title, sheet_body
from tgbot.game.russian import dotted, lines

_TAGS: markup.Tags = {
    markup.BOLD: ("[b]", "[/b]"),
    markup.ITALIC: ("[i]", "[/i]"),
    markup.STRUCK: ("[s]", "[/s]"),
    markup.FOLDED: ("[spoiler]", "[/spoiler]"),
}
# Forums share no way to escape a bracket, but none takes a full-width one for a tag.
_BRACKETS = str.maketrans("[]", "［］")


async def write_bbcode(source: Source, out: BinaryIO) -> None:
    def write(paragraph: str) -> None:
        out.write(f"{paragraph}\n\n".encode())

    stage, session = last_stage(source), None
    write(
        _heading(
            dotted(f"Хроника игры {game_title(stage)}", source.part.title if source.part else "")
        )
    )
    async for beat in with_results_placed(beats(source)):
        if not beat.text:
            continue
        if session != (current := beat.stage.ledger.session).number:
            session = current.number
            write(f"{_heading(session_title(current))}\n[i]{day(beat.at)}[/i]")
        write(_paragraph(beat))
    if characters := source.characters(stage):
        write(_heading("Персонажи"))
    descriptions = await descriptions_of(source, stage)
    for who in (each.id for each in characters):
        write(_bbcode(lines(stage.title(who), descriptions.get(who, ""), *sheet_body(stage, who))))
        await source.pacer.give_way()


def _paragraph(beat: Beat) -> str:
    text = markup.struck(beat.text) if beat.undone else beat.text
    marks = dotted(
        beat.number, "тайно" * beat.action.secret, beat.remark or "отменено" * beat.undone
    )
    if beat.kind is Kind.POST:
        return _bbcode(lines(dotted(markup.bold(beat.author), marks), text))
    return f"[quote]{_bbcode(lines(text, markup.italic(marks)))}[/quote]"


def _heading(text: str) -> str:
    return _bbcode(markup.bold(f"═══ {text} ═══"))


def _bbcode(text: str) -> str:
    return markup.render(text, _TAGS, lambda raw: raw.translate(_BRACKETS))
