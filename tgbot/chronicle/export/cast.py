"""Who is who: the characters that have a portrait or a description, as the viewer may know them."""

from base64 import b64encode
from typing import NamedTuple

from domain.game.state import Character
from eventstore.people import picture_by_id, posts_by_id
from tgbot.chronicle.export.source import Source
from tgbot.game.stage import AnyStage


class Role(NamedTuple):
    character: Character
    description: str
    portrait: str  # A `data:` address, so that the page stays one file.


async def descriptions_of(source: Source, stage: AnyStage) -> dict[int, str]:
    ids = {each.description: each.id for each in source.characters(stage) if each.description}
    posts = await posts_by_id(source.log.db, source.log.game_id, ids)
    return {ids[id]: post.text for id, post in posts.items()}


async def cast_of(source: Source, stage: AnyStage) -> list[Role]:
    descriptions, roles = await descriptions_of(source, stage), []
    for character in source.characters(stage):
        picture = await picture_by_id(source.log.db, source.log.game_id, character.portrait)
        address = f"data:image/jpeg;base64,{b64encode(picture).decode()}" if picture else ""
        if address or character.id in descriptions:
            roles.append(Role(character, descriptions.get(character.id, ""), address))
    return roles
