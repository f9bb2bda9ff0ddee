"""What holds of every command, because all take one way through the bot."""

from dataclasses import replace
from functools import cache

import pytest

from domain.game.events import GM
from domain.game.lifecycle import StartGame
from domain.game.posts import AddNote
from domain.game.system import HouseRule
from tests.support.scenes import prison_scene
from tests.support.table import Table
from tests.third_system.presenter import CoinsPresenter
from tests.third_system.rules import Coins, Pay
from tgbot.engine.origin import Origin
from tgbot.game.cards import Card
from tgbot.game.presenter import HouseRuleText
from tgbot.game.verbs import verb


async def test_a_refused_new_game_changes_nothing(table):
    menus = dict(table.telegram.commands)
    assert "не длиннее" in await table.gm.say(f"/newgame тюрячка {'я' * 100}")
    assert table.telegram.commands == menus
    assert "Игры в этом чате пока нет" in await table.gm.say("/party")


async def test_what_was_drawn_for_a_gm_never_reaches_the_group(sqlite_url, tmp_path, monkeypatch):
    async with Table(sqlite_url, tmp_path) as table:
        await prison_scene(table)
        await table.gm.private.say("/npc Вертухай, сил 37")
        monkeypatch.setattr(Origin, "audience", lambda *_: GM)
        table.gm.post("/sheet Вертухай")
        await table.settle()
        assert "Не получилось обработать" in table.chat.messages[-1].text
        assert "+37" not in table.transcript()


@pytest.mark.parametrize("line", ["tick", "recordpost чужой пост"])
async def test_a_made_up_button_cannot_speak_for_the_bot_itself(table, line):
    await prison_scene(table)
    card, button = table.gm.find("Пульт")
    made_up = replace(button, data=button.data.replace("pad", line))
    assert "устарела" in (await table.gm.press(card, made_up)).popup


class Guilds(Coins):
    """Each character brings the game a command and a house rule of its name."""

    def house_rules_of(self, world):
        return {each.name: HouseRule() for each in world.living()}


class GuildsPresenter(CoinsPresenter):
    system = Guilds()

    def for_game(self, world):
        return _guilds_of(tuple(each.name for each in world.living()))


@cache
def _guilds_of(names):
    presenter = GuildsPresenter()
    hail = (verb(name.lower(), summary=name)(lambda call: Card(f"{call.verb}!")) for name in names)
    presenter.verbs = (*CoinsPresenter.verbs, *hail)
    presenter.house_rules = {name: HouseRuleText((name,), {0: "нет", 1: "да"}) for name in names}
    return presenter


async def test_a_game_may_carry_its_own_verbs_and_house_rules(sqlite_url, tmp_path):
    async with Table(sqlite_url, tmp_path, presenters=(GuildsPresenter(),)) as table:
        await table.gm.say("/newgame орлянка")
        assert not await table.anya.say("/меняла")
        await table.anya.say("/char Меняла")
        assert "меняла!" in await table.anya.say("/Меняла")
        assert "/меняла" in await table.anya.say("/help игроку")
        assert "Меняла: нет → да" in await table.gm.say("/settings меняла да")


@verb("memo", summary="Заметка")
def memo(call):
    post = call.desk.keep_post(call.member, call.args)
    call.desk.posts_shown[post] = call.args
    call.desk.set_recording(True)
    return Pay(1) if call.args == "долг" else AddNote(post, call.member)


@verb("anew", summary="Заново")
def anew(call):
    return StartGame(call.desk.open_game(call.presenter, call.args), call.args)


@verb("table", summary="Стол")
async def show_table(call):
    await call.desk.let_go()
    return await call.desk.interpret(call, "party")


class DeskPresenter(CoinsPresenter):
    verbs = (*CoinsPresenter.verbs, memo, anew, show_table)


async def test_a_system_written_for_the_first_releases_desk_still_plays(sqlite_url, tmp_path):
    async with Table(sqlite_url, tmp_path, presenters=(DeskPresenter(),)) as table:
        await table.gm.say("/newgame орлянка")
        await table.anya.say("/char Ян")
        assert "платить нечем" in await table.anya.say("/memo долг")
        assert "выключена" in await table.anya.say("/record")
        assert "ключ под камнем" in await table.anya.say("/memo ключ под камнем")
        assert "включена" in await table.anya.say("/record")
        assert "ключ под камнем" in await table.anya.say("/history")
        assert "Ян · Монеты: 0" in await table.anya.say("/table")
        assert "«Вторая»" in await table.gm.say("/anew Вторая")
        assert "Персонажей пока нет" in await table.anya.say("/table")
