"""How named scenes are written, and how a list is grouped by them."""

from collections.abc import Iterable

from domain.game import scenes as rules
from domain.game.events import Action
from domain.game.state import Scene
from tgbot.game.cards import Button
from tgbot.game.russian import lines, listed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, offer, tell
from tgbot.markup import bold, italic

_OUTSIDE = "Вне сцен"


def scene_title(name: str) -> str:
    return f"🎬 {bold(name)}"


def only_the_cast(name: str) -> str:
    """For a card on which «все» or the buttons mean a scene's cast."""
    return italic(f"🎬 Только те, кто в сцене «{name}»")


def open_scenes(stage: AnyStage) -> list[Scene]:
    return [each for each in stage.world.scenes.values() if each.topic is not None]


def by_scene(rows: Iterable[tuple[Scene | None, str]]) -> list[str]:
    """The lines under their scenes' names, and then those of no scene."""
    groups: dict[str, list[str]] = {}
    outside: list[str] = []
    for scene, line in rows:
        (groups.setdefault(scene_title(scene.name), []) if scene else outside).append(line)
    if groups and outside:
        groups[italic(_OUTSIDE)] = outside
    return [line for title, own in groups.items() for line in (title, *own)] or outside


def cast_button(scene: int) -> Button:
    return Button("Участники", f"scenecast {scene}")


def close_button(scene: int) -> Button:
    return Button("Закрыть сцену", f"scene закрыть #{scene}")


def story_button(scene: int) -> Button:
    return Button("История сцены", f"history сцена #{scene}", debounced=True)


def _names(stage: AnyStage, cast: tuple[int, ...]) -> str:
    return listed(map(stage.name, cast)) or "не заданы"


def what_everyone_means(action: Action) -> str:
    """A hint for the card that opens a scene, or gives or takes its cast. No part of the story."""
    opened, recast = action.first(rules.SceneOpened), action.first(rules.SceneRecast)
    if not opened and (not recast or (recast.before and recast.after)):
        return ""
    if recast.after if recast else opened and opened.cast:
        return "«Все» в этой сцене — её игроки, и на кнопках только её участники."
    return "Пока участников нет, «все» — это весь стол."


@tell.register
def _(event: rules.SceneOpened, stage: AnyStage) -> str:
    return lines(
        f"🎬 Сцена {bold(f'«{event.name}»')}",
        f"Участники: {_names(stage, event.cast)}",
    )


@offer.register
def _(event: rules.SceneOpened, stage: AnyStage) -> Iterable[Button]:
    return cast_button(event.scene), close_button(event.scene)


@tell.register
def _(event: rules.SceneRecast, stage: AnyStage) -> str:
    return lines(
        f"🎬 Сцена {bold(f'«{event.name}»')}",
        f"Участники: {_names(stage, event.before)} → {_names(stage, event.after)}",
    )


@tell.register
def _(event: rules.SceneRenamed, stage: AnyStage) -> str:
    return f"🎬 Сцена: «{event.before}» → «{event.name}»"


@tell.register
def _(event: rules.SceneClosed, stage: AnyStage) -> str:
    return f"🎬 Сцена «{event.name}» " + ("перенесена" if event.moves else "закрыта")


@offer.register
def _(event: rules.SceneClosed, stage: AnyStage) -> Iterable[Button]:
    if not event.moves and not stage.world.scene_in(event.topic):
        yield story_button(event.scene)


explain_with(
    {
        rules.NoSuchScene: "Такой сцены в игре больше нет. Все сцены: /scene",
        rules.SceneIsClosed: "Сцена «{name}» уже закрыта. Продолжить её: /scene {name}",
        rules.SceneNameTaken: "Сцена «{name}» в игре уже есть. Выберите другое название.",
    }
)
