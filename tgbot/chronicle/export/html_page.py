"""The chronicle: one page that needs no network, and no scripts to be read."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from html import escape
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from domain.game.rolls import rolls_of
from domain.game.state import Session
from tgbot import markup
from tgbot.chronicle.export import html_plots
from tgbot.chronicle.export.cast import cast_of
from tgbot.chronicle.export.html_party import Party, sheet_of
from tgbot.chronicle.export.placing import with_results_placed
from tgbot.chronicle.export.source import CHUNK, Source
from tgbot.chronicle.export.story import Beat, Kind, beats, day, last_stage, session_title
from tgbot.game.russian import plural

_SUPERGROUPS_BELOW = -(10**12)
# A browser skips the layout of a block that is off the screen.
_BEATS_A_BLOCK = 100
_DIE = re.compile(r"🎲 \d+")


@dataclass
class _Outline:
    """What the top of the page says of the story under it."""

    sessions: list[tuple[Session, datetime]] = field(default_factory=list)
    beats: int = 0
    rolls: int = 0  # The public ones that stand, as the recaps count them.
    secret_rolls: int = 0
    posts: int = 0


async def write_html(source: Source, out: BinaryIO) -> None:
    party, stage = Party(), last_stage(source)
    with TemporaryFile("w+", encoding="utf-8", newline="", dir=source.scratch) as story:
        outline = await _write_story(source, party, story)
        story.seek(0)
        page = _templates().get_template("page.html")
        for piece in page.generate(
            title=source.title,
            stage=stage,
            outline=outline,
            story=_chunks(story),
            characters=source.characters(stage),
            party=party,
            cast=await cast_of(source, stage),
        ):
            out.write(piece.encode())
            await source.pacer.give_way()


async def _write_story(source: Source, party: Party, story: IO[str]) -> _Outline:
    parts: Any = _templates().get_template("story.html").module
    outline, today = _Outline(), None
    async for beat in with_results_placed(beats(source)):
        party.follow(beat)
        if not beat.text:
            continue
        session, at = beat.stage.ledger.session, beat.at
        if not outline.sessions or outline.sessions[-1][0].number != session.number:
            story.write(parts.heading(session, at))
            outline.sessions.append((session, at))
        elif at.date() != today:
            story.write(parts.new_day(at))
        elif outline.beats % _BEATS_A_BLOCK == 0:
            story.write(parts.new_block())
        sheets = party.changed_sheets(beat.stage)
        party.plot(beat, outline.beats)
        deltas = json.dumps(sheets, ensure_ascii=False, separators=(",", ":")) if sheets else ""
        story.write(parts.beat(beat, at, _body(beat), _tone(beat), _link(source, beat), deltas))
        today = at.date()
        outline.beats += 1
        outline.posts += beat.kind is Kind.POST and not beat.undone
        if beat.action.secret:
            outline.secret_rolls += len(beat.standing.rolls)
        else:
            outline.rolls += len(beat.standing.rolls)
    return outline


def _body(beat: Beat) -> Markup:
    html = markup.render(beat.text, markup.HTML_TAGS, escape)
    return Markup(_DIE.sub(r'<b class="die">\g<0></b>', html) if beat.kind is Kind.ROLL else html)


def _tone(beat: Beat) -> str:
    """The verdict, if all the action's rolls agree on one."""
    verdicts = {roll.verdict for roll in rolls_of(beat.action)}
    return (verdicts.pop() or "") if len(verdicts) == 1 else ""


def _link(source: Source, beat: Beat) -> str:
    """An imported action has no message: a log does not carry them."""
    chat, action = source.chat or 0, beat.action
    if chat >= _SUPERGROUPS_BELOW or not action.message:
        return ""
    topic = f"{action.scene}/" if action.scene else ""
    return f"https://t.me/c/{_SUPERGROUPS_BELOW - chat}/{topic}{action.message}"


def _chunks(story: IO[str]) -> Iterator[Markup]:
    while chunk := story.read(CHUNK):
        yield Markup(chunk)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("tgbot.chronicle.export"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        day=day, plural=plural, session_title=session_title, sheet_of=sheet_of, plots=html_plots
    )
    return templates
