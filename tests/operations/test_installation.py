"""What is shipped: the wheel, the pinned requirements and the deployment files."""

import os
import re
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from eventstore.database import Database
from eventstore.migrate import migrate
from tests.operations.play import DIE
from tests.support.host import CHECKOUT
from tgbot.settings import EXPECTED

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())


def unshipped_files(site):
    return [
        path.relative_to(CHECKOUT)
        for package in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
        for path in (CHECKOUT / package).rglob("[!.]*.*")
        if path.suffix != ".pyc" and not (site / path.relative_to(CHECKOUT)).exists()
    ]


async def test_a_wheel_installed_outside_the_checkout_plays(host, group, tmp_path):
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    venv.create(tmp_path / "venv", symlinks=True)
    python, host.environment["PYTHONPATH"] = tmp_path / "venv/bin/python", ""
    pip = (sys.executable, "-m", "pip", "--python", python, "install", "--no-index", "--no-deps")
    assert (await host.run("--no-compile", wheel, program=pip)).code == 0
    # Lends it our libraries. Python skips that folder's own .pth files, so not the checkout.
    (site,) = (tmp_path / "venv").glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert unshipped_files(site) == []

    await host.start("run", program=[python.with_name("sotka")])
    await group.begin()
    assert "Силище" in (await group.command(group.player, "/roll сила", DIE)).text


def test_every_dependency_is_pinned_within_its_range():
    files = "".join(path.read_text() for path in CHECKOUT.glob("requirements*.txt"))
    pins = dict(re.findall(r"^([\w-]+)==([\w.]+)", files, re.MULTILINE))
    project = PROJECT["project"]
    for wanted in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]
    ):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_operator_is_told_of_every_setting():
    manual = (CHECKOUT / "docs/operator.md").read_text()
    assert [name for name in EXPECTED if name not in manual] == []


async def test_the_daily_backup_prunes_old_ones_only_after_it_succeeds(host, tmp_path, sqlite_url):
    old = [tmp_path / f"sotka-2020-01-0{day}.backup" for day in (1, 2, 3)]
    for path in old:
        path.touch()
    script = {
        "program": [CHECKOUT / "deploy/daily-backup", tmp_path],
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
        "KEEP_BACKUPS": "2",
        "DATABASE_URL": sqlite_url,
    }
    assert (await host.run(**script)).code == 1
    assert sorted(tmp_path.glob("*.backup")) == old

    async with Database(sqlite_url) as db:
        await migrate(db)
    assert (await host.run(**script)).code == 0
    kept, today = sorted(tmp_path.glob("*.backup"))
    assert (kept, today.stat().st_size > 0) == (old[-1], True)
