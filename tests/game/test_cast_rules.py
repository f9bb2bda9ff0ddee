"""What the players' view keeps of someone off stage, and what the public log makes of him."""

from domain.game import limits
from domain.game.characters import NameTaken, Rename, Role
from domain.game.events import PUBLIC
from domain.game.fold import Past
from domain.game.off_stage import BringOn, Prepare
from domain.game.refusals import NoSuchCharacter, StillOffStage
from domain.game.retirement import Retire, Return
from domain.game.secrecy import Secretly
from domain.game.things import ChangeThings
from domain.game.undo import HasDependants, Undo
from domain.game.visibility import view_action, view_game
from domain.prison.health import Wound
from domain.prison.sheets import Entries, WriteSheet
from domain.prison.state import Caste, Weapon
from domain.prison.weapons import DropWeapon, GiveWeapon


def prepare(story, *names):
    sheet = WriteSheet(names, Entries(caste=Caste.GUARDS), Role.HIDDEN_NPC)
    return story.do(Secretly(Prepare(sheet))).events[0].character


def seen(story):
    return view_game(story.system, story.game, PUBLIC)


def test_nothing_done_to_him_changes_the_players_view(story):
    before = seen(story)
    who = prepare(story, "Стукач")
    for command in (
        GiveWeapon(who, Weapon("шило")),
        ChangeThings(who, ("пайка",)),
        Wound((who,), 3),
        Retire(who),
        Return(who),
    ):
        assert story.do(command).secret
        assert seen(story) == before
    assert story.attempt(DropWeapon(who)) == StillOffStage((who,))
    assert story.attempt(ChangeThings(who, ("пайка",)), by=2) == NoSuchCharacter()


def test_he_takes_no_id_no_name_and_no_place_from_the_players(story):
    who = prepare(story, *(f"Тень {n}" for n in range(limits.CHARACTERS)))
    assert story.do(WriteSheet(("Тень 0",)), by=4).characters == {4}
    assert story.refused(BringOn(who)) == NameTaken(4)


def test_his_id_does_not_depend_on_who_else_is_off_stage(story):
    other = type(story)(story.system)
    prepare(story, "Кум")
    assert prepare(story, "Стукач") == prepare(other, "Стукач")


def test_his_id_cannot_be_worked_out_from_his_name(story):
    other = type(story)(story.system)
    other.wait(microseconds=1)
    assert prepare(story, "Стукач") != prepare(other, "Стукач")


def test_his_renaming_is_bound_up_with_the_names_off_stage_and_no_others(story):
    renamed = story.do(Rename(prepare(story, "Стукач"), "Тихоня"))
    prepare(story, "Стукач")
    story.do(WriteSheet(("Стукач",)), by=4)
    assert story.refused(Undo(renamed.number)) == HasDependants((story.log[-2],))


def test_the_public_log_folds_to_the_players_view_after_his_entrance(story):
    who = prepare(story, "Стукач")
    story.do(GiveWeapon(who, Weapon("шило")))
    story.do(ChangeThings(who, ("пайка",)))
    story.do(Secretly(ChangeThings(who, ("донос",))))
    story.do(Wound((who,), 3))
    entrance = story.do(BringOn(who))
    public = tuple(filter(None, (view_action(story.game, each, PUBLIC) for each in story.log)))
    assert Past(story.system.new_game(), public).fold().world == seen(story).world
    story.do(Undo(entrance.number))
    assert who not in seen(story).world.characters
