"""The shared rules need some system under them, and «Тюрячка» has the most to undo."""

import pytest

from domain.game.characters import Role
from domain.prison.sheets import WriteSheet
from domain.prison.system import PRISON
from tests.support.story import Story


@pytest.fixture
def story():
    """Лом (1) is played by member 2, Седой (2) by member 3, and Кабан (3) is an NPC."""
    story = Story(PRISON)
    story.do(WriteSheet(("Лом",)), by=2)
    story.do(WriteSheet(("Седой",)), by=3)
    story.do(WriteSheet(("Кабан",), role=Role.NPC))
    return story
