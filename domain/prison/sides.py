"""Who stands with whom in a fight."""

from domain.game.refusals import Refusal
from domain.game.state import World
from domain.prison.state import Prison, Sides


class OnTwoSides(Refusal):
    character: int


class OneSideOnly(Refusal): ...


def default_sides(world: World[Prison], fighters: tuple[int, ...]) -> Sides:
    """Players against NPCs, or each for themselves if all are of one kind."""
    npcs = tuple(who for who in fighters if world.characters[who].npc)
    players = tuple(who for who in fighters if who not in npcs)
    return (players, npcs) if players and npcs else tuple((who,) for who in fighters)


def joined(world: World[Prison], sides: Sides, newcomers: tuple[int, ...]) -> Sides:
    """Each joins the one side that has their kind, and stands alone if there is no such side."""
    for who in newcomers:
        npc = world.characters[who].npc
        kin = [side for side in sides if any(world.characters[each].npc == npc for each in side)]
        if len(kin) == 1:
            sides = tuple((*side, who) if side in kin else side for side in sides)
        else:
            sides = (*sides, (who,))
    return sides


def regrouped(sides: Sides, groups: Sides) -> Sides:
    """Each group together and against the others. Whoever is not named stays where they were."""
    named = [who for group in groups for who in group]
    if twice := [who for who in named if named.count(who) > 1]:
        raise OnTwoSides(twice[0])

    def homes(group: tuple[int, ...]) -> list[tuple[int, ...]]:
        return list(dict.fromkeys(side for who in group[::-1] for side in sides if who in side))

    def unnamed(side: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(who for who in side if who not in named)

    vacant, placed = list(sides), []
    # A group from one side keeps that side. Mixed ones choose next, and newcomers last.
    for group in sorted(groups, key=lambda group: len(homes(group)) or len(sides) + 1):
        choices = homes(group) or (vacant if len(vacant) == 1 else [])
        home = next((side for side in choices if side in vacant), ())
        vacant = [side for side in vacant if side != home]
        placed.append(unnamed(home) + group)
    result = tuple(filter(None, (*placed, *map(unnamed, vacant))))
    if len(result) < 2:
        raise OneSideOnly
    return result
