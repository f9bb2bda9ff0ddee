"""Who owes the table a roll, a move or a post."""

from domain.game.state import S, World
from domain.game.system import Owed, System
from domain.game.waits import POST, REQUEST, Wait


def owed_in(system: System[S], world: World[S]) -> list[Owed]:
    rolls = (
        Owed(who, REQUEST, request.id, request.scene)
        for request in world.requests.values()
        for who in request.awaited
    )
    posts = (
        Owed(who, POST, request.id, request.scene)
        for request in world.post_requests.values()
        for who in request.awaited
        if world.characters[who].in_play
    )
    return [*rolls, *system.owed(world), *posts]


def open_waits(system: System[S], world: World[S]) -> dict[Wait, list[Owed]]:
    """Those that the whole table knows of. A deadline rings in the group, so no other has one."""
    waits: dict[Wait, list[Owed]] = {}
    for owed in owed_in(system, world):
        if owed.id > 0 and not world.characters[owed.character].off_stage:
            waits.setdefault(owed.wait, []).append(owed)
    return waits
