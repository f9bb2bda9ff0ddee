"""An evening of the dice language, exported, verified, altered and imported."""

from copy import deepcopy

from typer.testing import CliRunner

from tests.chronicle.evenings import PRISON, play
from tests.chronicle.logfiles import exported, rechained, records
from tests.support.chats import elsewhere
from tgbot.cli import app

EVENING = f"""{PRISON}
    anya: /roll 4d6!kh3+сила против 15, 4dF
    anya: /roll (сила-50)d6
    gm: /adjust 6 +2
    gm: /wound Седой 1d2
    gm: /adjust 8 -1
    gm aside: /npc Тень, охранник, сил 37
    gm aside: /roll Тень 2d6+сила
    gm aside: /secret 3d6!
    gm: /reveal С1
    gm: /table слухи ¶ шмон через [[2d6]] ¶ этап через [[d4]]
    gm: /macro всем погода d6+100
    anya: /table слухи
    anya: /choose все
    gm: /session конец
"""


def other_face(roll):
    roll["dice"][0]["face"] = roll["dice"][0]["face"] % 6 + 1


ALTERATIONS = (
    other_face,
    lambda roll: roll["dice"].pop(),
    lambda roll: roll.update(total=roll["total"] + 1),
    lambda roll: roll.update(verdict="failure"),
    lambda roll: roll.update(total=None),
    lambda roll: roll["formula"]["outcomes"][1].update(total=5),
    lambda roll: roll["formula"]["outcomes"].pop(),
    lambda roll: roll["formula"].update(names=[["strength", 21]]),
    lambda roll: roll["formula"].update(names=[]),
    lambda roll: roll["formula"].update(expression="4d6"),
    lambda roll: roll["formula"].update(expression="((("),
    lambda roll: roll["formula"].update(expression=""),
)


async def test_the_log_verifies_imports_and_shows_any_alteration(table, tmp_path):
    def verify(log):
        (path := tmp_path / "game.jsonl").write_bytes(log)
        return CliRunner().invoke(app, ["verify", str(path)])

    await play(table, EVENING)
    full = await exported(table.gm.private)
    for log in (full, await exported(table.anya)):
        assert verify(log).exit_code == 0, verify(log).stderr
    assert "через" in (await exported(table.anya, "html")).decode()

    original = records(full)
    place = next(at for at, line in enumerate(original) if line.get("type") == "RollMade")
    for alter in ALTERATIONS:
        lines = deepcopy(original)
        alter(lines[place]["data"]["roll"])
        assert f"Строка {place + 1}:" in verify(rechained(lines)).stderr

    heir = elsewhere(table.vera)
    await heir.say("/import", document=("game.jsonl", full))
    assert "= 101" in await heir.say("/r погода", dice=[1])
    assert "этап через 3" in await heir.say("/table слухи", dice=[2, 3])
