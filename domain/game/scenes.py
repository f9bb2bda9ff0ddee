"""Named scenes. One is played in one topic at a time, and a topic holds one at a time."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game import limits
from domain.game.events import Event
from domain.game.refusals import Refusal, TooMany
from domain.game.state import Scene, Stretch, World, name_key
from domain.game.turn import GmCommand, Turn, require_length
from domain.game.value import put


def scene_named(world: World[Any], name: str) -> Scene | None:
    key = name_key(name)
    return next((each for each in world.scenes.values() if name_key(each.name) == key), None)


def _with_scene(world: World[Any], scene: Scene) -> World[Any]:
    return replace(world, scenes=put(world.scenes, scene.id, scene))


def _name_keys(*names: str) -> list[str]:
    return [f"scene name:{name_key(name)}" for name in names]


class SceneEvent(Event, abstract=True):
    scene: int
    name: str

    def changes(self) -> Iterable[str]:
        return (f"scene:{self.scene}",)


class SceneOpened(SceneEvent):
    """A new one, or one that was closed and now goes on."""

    stretch: Stretch
    cast: tuple[int, ...]

    def involves(self) -> Iterable[int]:
        return self.cast

    def apply(self, world: World[Any]) -> World[Any]:
        earlier = world.scenes[self.scene].stretches if self.scene in world.scenes else ()
        return _with_scene(world, Scene(self.scene, self.name, self.cast, (*earlier, self.stretch)))

    def changes(self) -> Iterable[str]:
        return (*super().changes(), f"topic:{self.stretch.topic}", *_name_keys(self.name))


class SceneClosed(SceneEvent):
    topic: int
    number: int  # Of this action.
    moves: bool = False  # The same action opens it in another topic.

    def apply(self, world: World[Any]) -> World[Any]:
        return _with_scene(world, world.scenes[self.scene].closed(self.number))

    def changes(self) -> Iterable[str]:
        return (*super().changes(), f"topic:{self.topic}")


class SceneRenamed(SceneEvent):
    before: str

    def apply(self, world: World[Any]) -> World[Any]:
        return _with_scene(world, replace(world.scenes[self.scene], name=self.name))

    def changes(self) -> Iterable[str]:
        return (*super().changes(), *_name_keys(self.before, self.name))


class SceneRecast(SceneEvent):
    before: tuple[int, ...]
    after: tuple[int, ...]

    def involves(self) -> Iterable[int]:
        return sorted(set(self.before) ^ set(self.after))

    def apply(self, world: World[Any]) -> World[Any]:
        return _with_scene(world, replace(world.scenes[self.scene], cast=self.after))


class NoSuchScene(Refusal): ...


class SceneIsClosed(Refusal):
    name: str


class SceneNameTaken(Refusal):
    name: str


def _scene(turn: Turn[Any], id: int) -> Scene:
    if id not in turn.world.scenes:
        raise NoSuchScene
    return turn.world.scenes[id]


def _open_scene(turn: Turn[Any], id: int) -> Scene:
    if (scene := _scene(turn, id)).topic is None:
        raise SceneIsClosed(scene.name)
    return scene


def _checked(turn: Turn[Any], cast: Iterable[int], before: tuple[int, ...]) -> tuple[int, ...]:
    """The dead and the retired may stay in a cast, but not join one."""
    return tuple(who if who in before else turn.living(who).id for who in dict.fromkeys(cast))


def _close(turn: Turn[Any], scene: Scene | None, *, moves: bool = False) -> None:
    if scene and scene.topic is not None:
        turn.emit(SceneClosed(scene.id, scene.name, scene.topic, turn.number, moves))


def _first_action(turn: Turn[Any]) -> int:
    """The first scene to name a forum topic takes all that has been played there."""
    arrival = turn.ledger.imported_at
    stretches = (each for scene in turn.world.scenes.values() for each in scene.stretches)
    was_named = any(each.topic == turn.scene and each.first >= arrival for each in stretches)
    return turn.number if was_named or not turn.scene else arrival


class OpenScene(GmCommand):
    """In this topic, in place of the scene that is there. A known name goes on with its story."""

    is_play = False

    name: str
    cast: tuple[int, ...] | None = None  # None: as it was.

    def decide(self, turn: Turn[Any]) -> None:
        require_length("name", self.name, limits.NAME)
        known = scene_named(turn.world, self.name)
        if known is None and len(turn.world.scenes) >= limits.SCENES:
            raise TooMany("scenes", limits.SCENES)
        before = known.cast if known else ()
        cast = before if self.cast is None else _checked(turn, self.cast, before)
        if known and known.topic == turn.scene:
            Recast(known.id, cast).decide(turn)
            return
        _close(turn, turn.world.scene_in(turn.scene))
        _close(turn, known, moves=True)
        id, name = (known.id, known.name) if known else (turn.number, self.name)
        turn.emit(SceneOpened(id, name, Stretch(turn.scene, _first_action(turn)), cast))


class CloseScene(GmCommand):
    is_play = False

    scene: int

    def decide(self, turn: Turn[Any]) -> None:
        _close(turn, _open_scene(turn, self.scene))


class Recast(GmCommand):
    is_play = False

    scene: int
    cast: tuple[int, ...]

    def decide(self, turn: Turn[Any]) -> None:
        scene = _open_scene(turn, self.scene)
        cast = _checked(turn, self.cast, scene.cast)
        if set(cast) != set(scene.cast):
            turn.emit(SceneRecast(scene.id, scene.name, scene.cast, cast))


class RenameScene(GmCommand):
    is_play = False

    scene: int
    name: str

    def decide(self, turn: Turn[Any]) -> None:
        require_length("name", self.name, limits.NAME)
        scene, namesake = _scene(turn, self.scene), scene_named(turn.world, self.name)
        if namesake and namesake.id != scene.id:
            raise SceneNameTaken(namesake.name)
        if self.name != scene.name:
            turn.emit(SceneRenamed(scene.id, self.name, scene.name))
