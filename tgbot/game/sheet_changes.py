"""How a sheet has changed between two moments, in any system: its lines are compared."""

from dataclasses import replace

from tgbot.game.party import role, sheet_body
from tgbot.game.stage import AnyStage
from tgbot.game.thing_text import differences, things_line
from tgbot.markup import plain, struck


def sheet_changes(then: AnyStage, now: AnyStage, who: int) -> list[str]:
    """«Здоровье: 0 → −1» where a label has stayed. A new line as it is, and a lost one struck."""
    was, character = then.world.characters.get(who), now.world.characters.get(who)
    if character is None:
        return ["Этого персонажа в игре больше нет."]
    if was is None:
        return ["Теперь это ваш персонаж."]
    then = replace(then, presenter=now.presenter)  # A track may have been renamed meanwhile.
    before, after = _lines(then, who), _lines(now, who)
    lost, changes = [line for line in before if line not in after], []
    for line in (each for each in after if each not in before):
        label, _, value = line.partition(": ")
        if old := next((each for each in lost if each.startswith(f"{label}: ")), None):
            lost.remove(old)
            line = f"{old} → {value}"
        changes.append(line)
    changes += map(struck, lost)
    if things := ", ".join(differences(then, now, who)):
        changes.append(f"Вещи: {things}")
    return changes


def _lines(stage: AnyStage, who: int) -> list[str]:
    character, things = stage.world.characters[who], things_line(stage, who)
    body = (plain(line) for line in sheet_body(stage, who) if line != things)
    return [f"Имя: {character.name}", f"В игре: {role(stage, character)}", *body]
