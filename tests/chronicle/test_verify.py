"""`sotka verify`, and the command line's export and import."""

import re
import sys

import pytest
from typer.testing import CliRunner

from domain.game.adjust import Adjust
from domain.game.dice import face_of
from domain.game.fairness import RevealDice
from domain.game.roll import BY_GM, Term
from domain.game.rolls import RollFreeDice
from domain.game.secrecy import Secretly
from domain.game.transfer import Import
from domain.prison.checks import Check
from domain.prison.rolling import Attempt
from domain.prison.state import Stat
from eventstore.database import Database
from eventstore.migrate import migrate
from tests.chronicle.logfiles import first, joined, rechained, records, stored_story, written
from tests.prison.yard import Yard
from tests.support.host import CHECKOUT
from tests.support.warm import AS_MODULE
from tgbot.chronicle.export.formats import Format
from tgbot.cli import app

THREE_DICE = RollFreeDice(((2, 6), (-1, 4)), (1,))
LOG_PIPED_IN = f"""
import os
pipe = os.popen("cat log")
os.dup2(pipe.fileno(), 0)
{AS_MODULE}
"""


@pytest.fixture
async def lines(sqlite_url):
    """A log in which 5 dice are checked, 3 uncheckable and 1 pending."""
    yard = Yard()
    check = Check(1, Attempt(Stat.STRENGTH))
    yard.do(Adjust(yard.do(check).number, Term(BY_GM, 10)))
    for command in (THREE_DICE, Secretly(check), RevealDice(), THREE_DICE):
        yard.do(command)
    yard.seeds = {}
    yard.do(Import(1))
    yard.do(check)
    async with Database(sqlite_url) as db:
        await migrate(db)
        return records(await written(await stored_story(db, yard), Format.JSON, yard.now))


@pytest.fixture
def verify(tmp_path):
    def run(log):
        (path := tmp_path / "game.jsonl").write_bytes(log)
        return CliRunner().invoke(app, ["verify", str(path)])

    return run


def assert_refused(result, line, cause):
    assert result.exit_code == 1 and not result.stdout
    assert re.fullmatch(rf"Журнал не принят. Строка {line}: .*{cause}.*\n", result.stderr)


def roll_in(lines, type="RollMade"):
    event, place = first(lines, type)
    return event["data"]["roll"], place


def change_face(roll):
    (die,) = roll["dice"]
    shift = 1 if die["face"] < 100 else -1
    die["face"] += shift
    roll["total"] += shift


def test_dice_are_reported_as_checked_pending_or_uncheckable(lines, verify):
    result = verify(joined(lines))
    assert result.exit_code == 0 and lines[0]["last_hash"] in result.stdout
    assert re.findall(r": (\d+)$", result.stdout, re.MULTILINE) == ["5", "1", "3"]


def test_a_changed_face_fails_even_when_the_chain_is_remade(lines, verify):
    roll, place = roll_in(lines)
    change_face(roll)
    change_face(roll_in(lines, "RollAdjusted")[0])
    assert_refused(verify(joined(lines)), place, "изменена")
    assert_refused(verify(rechained(lines)), place, "по раскрытому секрету")


def test_a_changed_modifier_fails_even_when_the_chain_is_remade(lines, verify):
    roll, place = roll_in(lines)
    roll["terms"][0]["value"] += 10
    assert_refused(verify(joined(lines)), place, "изменена")
    assert_refused(verify(rechained(lines)), place, "итог броска")


def test_a_removed_roll_fails_even_when_the_chain_is_remade(lines, verify):
    _, place = roll_in(lines)
    del lines[place - 1 : place + 1]
    assert_refused(verify(joined(lines)), place, "удалена")
    assert_refused(verify(rechained(lines)), place, "номером 2 вместо 1")


def test_a_die_cannot_be_cast_twice(lines, verify):
    event, place = first(lines, "RollMade")
    lines.insert(place, event)
    assert_refused(verify(rechained(lines)), place + 1, "номером 1 вместо 2")


def test_a_correction_cannot_change_its_die(lines, verify):
    roll, place = roll_in(lines, "RollAdjusted")
    change_face(roll)
    assert_refused(verify(rechained(lines)), place, "не выпадал")


def test_a_secret_must_match_its_commitment(lines, verify):
    event, place = first(lines, "DiceRevealed")
    event["data"]["seed"] = "0" * 64
    assert_refused(verify(rechained(lines)), place, "отпечатку")


def test_the_formats_page_computes_the_same_hashes_and_faces(lines):
    page, names = (CHECKOUT / "docs/log-format.md").read_text(), {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert names["last_hash"](joined(lines).splitlines()) == lines[0]["last_hash"]
    assert all(names["face"]("seed", n, 100) == face_of("seed", n, 100) for n in range(50))


async def test_verify_needs_neither_a_database_nor_aiogram(lines, host):
    (host.folder / "log").write_bytes(joined(lines))
    piped = ("sh", "-c", 'cat log | "$0" -X importtime -m tgbot "$@"', sys.executable)
    code, out, modules = await host.run("verify", "/dev/stdin", program=piped)
    assert code == 0 and "Журнал цел" in out and "aiogram" not in modules
    assert not (host.folder / "data").exists()


async def test_the_command_line_exports_what_it_imported(lines, host):
    (host.folder / "log").write_bytes(joined(lines))
    code, out, _ = await host.run("import", "/dev/stdin", script=LOG_PIPED_IN)
    assert code == 0 and re.search(r"^/import \w{20}$", out, re.MULTILINE)
    code, again, _ = await host.run("export", out.split()[0])
    assert code == 0 and records(again)[1 : len(lines)] == lines[1:]
