"""A GM's call for posts, which stays open until they are written or skipped."""

from collections.abc import Iterable
from dataclasses import field, replace
from typing import Any

from domain.game import limits
from domain.game.events import CharacterEvent, Event
from domain.game.refusals import Refusal
from domain.game.state import World
from domain.game.turn import Command, GmCommand, Turn, require_length
from domain.game.value import put, without
from domain.game.waits import PostRequest


def _less(world: World[Any], request: PostRequest, characters: tuple[int, ...]) -> World[Any]:
    if awaited := tuple(who for who in request.awaited if who not in characters):
        left = put(world.post_requests, request.id, replace(request, awaited=awaited))
        return replace(world, post_requests=left)
    return replace(world, post_requests=without(world.post_requests, request.id))


class PostsRequested(Event):
    request: PostRequest

    def involves(self) -> Iterable[int]:
        return self.request.awaited

    def apply(self, world: World[Any]) -> World[Any]:
        """Asking again in the same scene is asking for the same post."""
        for earlier in world.post_requests.values():
            if earlier.scene == self.request.scene:
                world = _less(world, earlier, self.request.awaited)
        return replace(world, post_requests=put(world.post_requests, self.request.id, self.request))

    def changes(self) -> Iterable[str]:
        return (f"request:{self.request.id}",)


class PostSettled(CharacterEvent):
    request: int
    skipped: bool = False

    def apply(self, world: World[Any]) -> World[Any]:
        request = world.post_requests.get(self.request)
        return _less(world, request, (self.character,)) if request else world

    def changes(self) -> Iterable[str]:
        return (f"answer:{self.request}:{self.character}",)

    def needs(self) -> Iterable[str]:
        return (f"request:{self.request}",)


class PostNotAwaited(Refusal): ...


class RequestPosts(GmCommand):
    characters: tuple[int, ...]
    reason: str = ""
    left_out: dict[int, str] = field(default_factory=dict)
    cast_of: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        require_length("reason", self.reason, limits.REASON)
        awaited = tuple(dict.fromkeys(turn.living(who).id for who in self.characters))
        request = PostRequest(
            turn.number, turn.scene, awaited, self.reason, self.left_out, self.cast_of
        )
        turn.emit(PostsRequested(request))


class SettlePosts(Command):
    """They are written, or else a GM has stopped waiting."""

    request: int
    characters: tuple[int, ...]
    skipped: bool = False

    def decide(self, turn: Turn[Any]) -> None:
        if self.skipped:
            turn.require_gm()
        request = turn.world.post_requests.get(self.request)
        if request is None or not set(self.characters) <= set(request.awaited):
            raise PostNotAwaited
        turn.scene = request.scene
        for who in self.characters:
            turn.emit(PostSettled(turn.controlled(who).id, request.id, self.skipped))
