"""What a new rules file would change: in the rules, and on the sheets in view."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from domain.own.rolling import stat_on
from domain.own.rulebook.model import Rulebook, named
from domain.own.state import OwnGame
from domain.own.tracks import levels_of
from tgbot.game.russian import dotted, lines, plural
from tgbot.game.stage import Stage
from tgbot.markup import bold, clip
from tgbot.own.pages import Entry, facts, sections
from tgbot.own.tracks import level_text

_MOST_LINES = 20  # Under each heading.
_LINE_LENGTH = 200


def differences(stage: Stage[OwnGame], new: Rulebook) -> str:
    in_rules = list(_in_rules(stage.state.rules, new)) or ["Только порядок или написание имён."]
    on_sheets = list(_on_sheets(stage, new))
    return lines(*in_rules, bold("На листах") * bool(on_sheets), *_some(on_sheets))


def _some(items: list[str]) -> list[str]:
    more = len(items) - _MOST_LINES
    rest = [f"…и ещё {plural(more, 'строка', 'строки', 'строк')}"] * (more > 0)
    return [clip(each, _LINE_LENGTH) for each in items[:_MOST_LINES]] + rest


def _in_rules(old: Rulebook, new: Rulebook) -> Iterator[str]:
    if old.title != new.title:
        yield f"Название: {old.title or 'нет'} → {new.title or 'нет'}"
    if old.description != new.description:
        yield "Другое описание игры"
    if old.free_stats != new.free_stats:
        yield f"Свои характеристики: {'нет → да' if new.free_stats else 'да → нет'}"
    if old.rolls[0].name != new.rolls[0].name:
        yield f"Основной бросок: {old.rolls[0].name} → {new.rolls[0].name}"
    for (title, before), after in zip(sections(old).items(), sections(new).values(), strict=True):
        if changes := list(_in_section(before, after)):
            yield from (bold(title), *_some(changes))


def _in_section(before: Sequence[Entry], after: Sequence[Entry]) -> Iterator[str]:
    yield from (f"➖ {each.name}" for each in before if not named(after, each.name))
    for entry in after:
        earlier = named(before, entry.name)
        if earlier is None:
            yield f"➕ {dotted(entry.name, *facts(entry))}"
        elif earlier != entry:
            was, now = facts(earlier), facts(entry)
            other = "другой порядок" if set(was) == set(now) and was != now else ""
            yield dotted(
                f"✏️ {entry.name}",
                other,
                "другое описание" * (earlier.description != entry.description),
            )
            yield from _in_facts(was, now)


def _in_facts(was: list[str], now: list[str]) -> Iterator[str]:
    """Each is a label, a colon and a value."""
    before, after = (dict(fact.split(": ", 1) for fact in facts) for facts in (was, now))
    for label in before | after:
        if before.get(label) != after.get(label):
            yield f"{label}: {before.get(label, 'нет')} → {after.get(label, 'нет')}"


def _on_sheets(stage: Stage[OwnGame], new: Rulebook) -> Iterator[str]:
    before, after = stage.state, replace(stage.state, rules=new)
    for who in (each.id for each in stage.world.living() if not stage.veiled(each.id)):
        was, now = before.sheet(who), after.sheet(who)
        levels, held = levels_of(before, was), [each.state for each in was.states]
        changes = [
            f"{name}: {level_text(levels[name])} → {level_text(level)}"
            for name, level in levels_of(after, now).items()
            if levels.get(name, level) != level
        ]
        entered = (each.state for each in now.states if not named(held, each.state.name))
        changes += (f"⚠️ {each.name}" + ", пойдёт срок" * bool(each.countdown) for each in entered)
        numbers = before.written(who).numbers
        if left := [name for name in numbers if stat_on(was, name) and not stat_on(now, name)]:
            changes.append(f"вне правил: {', '.join(left)}")
        if changes:
            yield dotted(stage.name(who), *changes)
