"""Named scenes: which actions are theirs, and what undo and an import do to them."""

from domain.game.characters import Kill
from domain.game.refusals import Dead, GmOnly, NothingChanges, StillOffStage
from domain.game.scenes import (
    CloseScene,
    OpenScene,
    Recast,
    RenameScene,
    SceneIsClosed,
    SceneNameTaken,
)
from domain.game.state import Stretch
from domain.game.transfer import Import
from domain.game.undo import HasDependants, Undo
from tests.game.test_cast_rules import prepare


def stretches(story):
    return {each.name: each.stretches for each in story.world.scenes.values()}


def test_a_topics_past_goes_to_its_first_scene_and_a_plain_chats_to_none(story):
    yard = story.do(OpenScene("Двор", (1,)), scene=7).number
    hall = story.do(OpenScene("Столовая"), scene=7).number
    plain = story.do(OpenScene("Барак"), scene=0).number
    assert stretches(story) == {
        "Двор": (Stretch(7, 0, hall),),
        "Столовая": (Stretch(7, hall),),
        "Барак": (Stretch(0, plain),),
    }
    again = story.do(OpenScene("двор"), scene=0).number
    scene = story.world.scene_in(0)
    assert (scene.id, scene.name, scene.cast) == (yard, "Двор", (1,))
    assert scene.stretches == (Stretch(7, 0, hall), Stretch(0, again))


def test_an_import_closes_the_scenes_of_topics_and_gives_no_scene_their_past(story):
    story.do(OpenScene("Двор", (1,)), scene=7)
    story.do(OpenScene("Барак", (2,)), scene=0)
    arrival = story.do(Import(9), by=9).number
    assert story.world.scene_in(7) is None and story.world.scene_in(0).name == "Барак"
    story.do(OpenScene("Вышка"), by=9, scene=7)
    assert stretches(story)["Двор"] == (Stretch(7, 0, arrival),)
    assert stretches(story)["Вышка"] == (Stretch(7, arrival),)


def test_what_a_scene_refuses(story):
    yard = story.do(OpenScene("Двор", (1, 2)), scene=7).number
    hut = story.do(OpenScene("Барак"), scene=8).number
    spy = prepare(story, "Стукач")
    story.do(Kill(2))
    assert story.refused(OpenScene("Баня"), by=2) == GmOnly()
    assert story.refused(Recast(yard, (2, 1))) == NothingChanges()
    assert story.refused(Recast(hut, (2,))) == Dead(2)
    assert story.refused(RenameScene(hut, "двор")) == SceneNameTaken("Двор")
    for command in (Recast(hut, (spy,)), Recast(yard, (1, spy)), OpenScene("Баня", (spy,))):
        assert story.refused(command) == StillOffStage((spy,))
    story.do(CloseScene(hut))
    assert story.refused(Recast(hut, (1,))) == SceneIsClosed("Барак")


def test_undoing_a_scene_takes_what_was_done_to_it_and_reopens_the_one_before(story):
    story.do(OpenScene("Двор", (1,)), scene=7)
    before = story.world
    hut = story.do(OpenScene("Барак", (2,)), scene=7).number
    recast = story.do(Recast(hut, (2, 3)))
    assert story.refused(Undo(hut)) == HasDependants((recast,))
    story.do(Undo(hut, along=1))
    assert story.world == before
