"""A character's sheet, and the board that shows everyone at a glance."""

from collections.abc import Iterator

from domain.game.counters import counters_of
from domain.game.debts import owed_in
from domain.game.piles import STASH
from domain.game.state import Character, Scene
from domain.game.system import Owed
from domain.game.waits import POST, REQUEST
from tgbot.game.absence_text import away_mark
from tgbot.game.cards import Button, Card, keyboard, shortened
from tgbot.game.counter_text import counter_lines, counter_text
from tgbot.game.deadline_text import clock_line, deadline_line
from tgbot.game.due_text import due_lines, due_text, wait_title
from tgbot.game.russian import action_number, dotted, lines, listed
from tgbot.game.scene_text import by_scene, open_scenes
from tgbot.game.stage import AnyStage
from tgbot.game.thing_text import things_line
from tgbot.markup import bold, clip

ON_A_BOARD = 24
BOARD_KEY = "party"
ON_A_PAGE = 12  # With their buttons, they fit one screen of a phone.
THINGS_AT_A_GLANCE = 200  # In letters.
_COUNTERS_AT_A_GLANCE = 3


def game_title(stage: AnyStage) -> str:
    system, title = stage.presenter.title, stage.ledger.title
    return f"«{system}»" if title in ("", system) else f"«{title}» ({system})"


def off_stage_mark(character: Character) -> str:
    return " 🤫" * character.off_stage


def name_label(character: Character) -> str:
    return shortened(character.name + off_stage_mark(character))


def role(stage: AnyStage, character: Character) -> str:
    if character.retired:
        return "вне игры"
    if character.npc:
        return "НПС за кулисами 🤫" if character.off_stage else "НПС"
    if character.owner is None:
        return "без игрока"
    return f"играет {stage.member_name(character.owner)}"


def sheet_body(stage: AnyStage, id: int) -> list[str]:
    """The lines of a sheet that do not go stale as the clock runs."""
    character = stage.world.characters[id]
    body = (
        *stage.presenter.sheet(stage, id),
        "" if character.alive else "☠️ Смерть",
        things_line(stage, id),
        *counter_lines(stage, id),
    )
    return list(filter(None, body))


def sheet_text(stage: AnyStage, id: int) -> str:
    character = stage.world.characters[id]
    deadlines = (each for each in stage.world.deadlines.values() if each.character == id)
    return lines(
        dotted(stage.title(id), role(stage, character), away_mark(stage, character.owner)),
        *sheet_body(stage, id),
        *(deadline_line(stage, deadline, named=False) for deadline in deadlines),
    )


def claim_button(character: Character) -> Button:
    return Button("Взять себе", f"claim #{character.id}", about=character.id)


def entrance_button(id: int) -> Button:
    return Button("Вывести на сцену", f"bringon #{id}", about=id)


def return_button(id: int) -> Button:
    return Button("Вернуть", f"return #{id}", about=id)


def sheet_card(stage: AnyStage, id: int) -> Card:
    character = stage.world.characters[id]
    buttons = (
        Button("Вещи", f"item #{id}"),
        Button("Описание", f"bio #{id}", debounced=True),
        Button("Мастеру", f"controls #{id}"),
    )
    rows = stage.presenter.sheet_buttons(stage, id) if character.in_play else ()
    if character.retired or character.off_stage:
        rows += ((return_button(id) if character.retired else entrance_button(id),),)
    if character.claimable:
        rows += ((claim_button(character),),)
    return Card(sheet_text(stage, id), rows + keyboard(buttons))


def awaited(stage: AnyStage) -> list[Owed]:
    return owed_in(stage.presenter.system, stage.world)


def owed_text(stage: AnyStage, owed: Owed) -> str:
    if owed.kind == REQUEST:
        roll = stage.world.requests[owed.id].roll
        title = stage.presenter.roll_title(stage, roll)
        what = f"бросок по проверке {action_number(owed.id)} ({title})"
    else:
        what = wait_title(owed.wait) if owed.kind == POST else stage.presenter.owed_text(owed)
    until = due_text(stage, owed.wait)
    return dotted(what, until and f"⏰ {until}")


def owed_buttons(stage: AnyStage, owed: Owed) -> list[Button]:
    who = owed.character
    if owed.kind == REQUEST:
        request = stage.world.requests[owed.id]
        roll = Button(stage.presenter.request_label(request), f"answer {owed.id} #{who}", about=who)
        return [roll, *stage.presenter.answer_buttons(stage, request, who)]
    if owed.kind == POST:
        return [Button("Пост готов", f"posted {owed.id} #{who}", about=who)]
    return list(stage.presenter.owed_buttons(stage, owed))


def seated(stage: AnyStage) -> list[Character]:
    """Players' characters first, the dead last."""
    everyone = stage.world.characters.values()
    return sorted(everyone, key=lambda c: (c.retired, not c.alive, c.off_stage, c.npc))


def at_table(stage: AnyStage) -> list[Character]:
    return [each for each in seated(stage) if not each.retired]


def page_count(stage: AnyStage) -> int:
    return max(1, -(-len(at_table(stage)) // ON_A_PAGE))


def _on_page(stage: AnyStage, page: int) -> list[Character]:
    return at_table(stage)[page * ON_A_PAGE :][:ON_A_PAGE]


def glance(stage: AnyStage, character: Character) -> str:
    state = stage.presenter.party_line(stage, character.id) if character.alive else "☠️ смерть"
    counters = counters_of(stage.world, character.id)[:_COUNTERS_AT_A_GLANCE]
    readings = (counter_text(each, with_bar=False) for each in counters)
    title = stage.title(character.id) + off_stage_mark(character)
    player = away_mark(stage, character.owner) * character.in_play
    marks = (player, "без игрока" * character.claimable, "вне игры" * character.retired)
    return dotted(title, state, *readings, *marks)


def _glances(stage: AnyStage, shown: list[Character]) -> Iterator[tuple[Scene | None, str]]:
    """Someone who is in several scenes is described under the first, and named under the rest."""
    described = set()
    for scene in open_scenes(stage):
        for each in shown:
            if each.id in scene.cast:
                yield scene, each.name if each.id in described else glance(stage, each)
                described.add(each.id)
    yield from ((None, glance(stage, each)) for each in shown if each.id not in described)


def common_lines(stage: AnyStage) -> list[str]:
    """The game's counters and the stash, where there are any."""
    stash = clip(things_line(stage, STASH), THINGS_AT_A_GLANCE)
    return [*counter_lines(stage, None), *filter(None, [stash])]


def party_text(stage: AnyStage, page: int = 0) -> str:
    everyone, shown = at_table(stage), _on_page(stage, page)
    more = len(everyone) - page * ON_A_PAGE - len(shown)
    deadlines = sorted(stage.world.deadlines.values(), key=lambda deadline: deadline.due)
    debts = awaited(stage)
    waiting = dict.fromkeys(stage.name(owed.character) for owed in debts)
    return lines(
        bold(f"Стол: {game_title(stage)}"),
        *by_scene(_glances(stage, shown)),
        "" if everyone else "Персонажей пока нет. Создать: /char",
        f"…и ещё {more}: /party {page + 2}" if more > 0 else "",
        *common_lines(stage),
        *(deadline_line(stage, deadline) for deadline in deadlines[:ON_A_BOARD]),
        clock_line(stage) if deadlines else "",
        f"Ждём хода: {listed(waiting)}" if waiting else "",
        *due_lines(stage, (owed.wait for owed in debts))[:ON_A_BOARD],
    )


def board(stage: AnyStage, page: int = 0) -> Card:
    names = (
        Button(name_label(each), f"sheet #{each.id}", debounced=True)
        for each in _on_page(stage, page)
    )
    common = [Button("Общак", "stash")] * bool(stage.world.stash)
    common += [Button("Счётчики", "counter")] * bool(stage.world.counters)
    pages = page_count(stage)
    turns = tuple(
        Button(label.format(to + 1, pages), f"partypage {to + 1}", debounced=True)
        for label, to in (("◀ {} из {}", page - 1), ("{} из {} ▶", page + 1))
        if 0 <= to < pages
    )
    rows = keyboard(names) + (turns,) * bool(turns) + keyboard(common)
    return Card(party_text(stage, page), rows, key="" if page else BOARD_KEY)
