"""`./run` on machines with other Pythons, each played by a few lines of shell."""

import re
import shutil
import subprocess
import tomllib
from importlib.metadata import metadata

import pytest
from packaging.specifiers import SpecifierSet

from tests.support.host import CHECKOUT

ALLOWED = SpecifierSet(
    tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["requires-python"]
)
VERSIONS = [f"3.{minor}" for minor in range(8, 20)]
FIT = list(ALLOWED.filter(VERSIONS))
WANTED = f"от {FIT[0]} до {FIT[-1]}"
TOOLS = ("cat", "chmod", "cksum", "cp", "dirname", "grep", "mkdir", "mktemp", "nice", "rm")

# Tells its version, makes an environment whose `sotka` tells it too, and installs nothing.
PYTHON = """#!/bin/sh
case "$1 $2" in
-c*) echo VERSION ;;
"-m pip") echo "pip of VERSION" >&2; echo "$*" >>"${0%/*}/pip.log"; exit "${PIP_STATUS-0}" ;;
"-m venv")
    rm -rf "$4" && mkdir -p "$4/bin" && cp "$0" "$4/bin/python"
    printf '#!/bin/sh\\n# %s\\n' "$4/bin/python" >"$4/bin/pip"
    for tool in sotka ruff lint-imports mypy pytest; do
        printf '#!/bin/sh\\necho %s on VERSION; [ "$FAILING" != %s ]' $tool $tool >"$4/bin/$tool"
    done
    chmod +x "$4"/bin/* ;;
esac
"""


class Machine:
    def __init__(self, folder):
        self.root = folder / "моя сотка"
        self.path = [folder / "local bin", folder / "bin"]
        for each in (self.root, *self.path):
            each.mkdir()
        for name in ("run", "pyproject.toml", "requirements.txt"):
            shutil.copy(CHECKOUT / name, self.root)
        for tool in TOOLS:
            (folder / "bin" / tool).symlink_to(shutil.which(tool))

    def install(self, name, version, folder=None):
        program = (folder or self.path[0]) / name
        program.write_text(PYTHON.replace("VERSION", version))
        program.chmod(0o755)
        return program

    def run(self, *arguments, **variables):
        variables["PATH"] = ":".join(map(str, self.path))
        command = [self.root / "run", *arguments]
        return subprocess.run(command, env=variables, capture_output=True, text=True)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize("version", VERSIONS)
def test_the_script_takes_the_versions_that_the_project_allows(machine, version):
    machine.install("python3", version)
    assert (machine.run().stdout == f"sotka on {version}\n") == (version in FIT)


def test_aiogram_and_the_manuals_agree_with_the_project():
    assert list(SpecifierSet(metadata("aiogram")["Requires-Python"]).filter(FIT)) == FIT
    for page in ("README.md", "docs/operator.md"):
        assert f"Python {WANTED}" in (CHECKOUT / page).read_text()


@pytest.mark.parametrize("unfit", ["3.9", "3.15"])
@pytest.mark.parametrize("name", ["python3", "python3.12", "python"])
def test_a_python_that_fits_is_found_behind_one_that_does_not(machine, unfit, name):
    machine.install("python3", unfit)
    machine.install(name, "3.12", machine.path[1])
    assert machine.run().stdout == "sotka on 3.12\n"


def test_with_none_that_fits_the_versions_found_and_wanted_are_named(machine):
    for name, version in {"python3": "3.15", "python3.15": "3.15", "python3.9": "3.9"}.items():
        machine.install(name, version)
    refused = machine.run()
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert re.search(f"Python 3.15, 3.9, а нужен {WANTED}.*aiogram", refused.stderr)
    assert not (machine.root / ".venv").exists()


def test_with_no_python_that_starts_it_says_so(machine):
    machine.install("python3", "3.12").write_text("#!/bin/sh\nexit 127")
    assert machine.run().stderr == f"Python не найден. Установите Python {WANTED} и повторите.\n"


def test_an_environment_made_with_an_unfit_python_is_made_again(machine):
    too_new = machine.install("python3", "3.15")
    subprocess.run([too_new, "-m", "venv", "--clear", machine.root / ".venv"], check=True)
    assert "Python 3.15, а нужен" in machine.run().stderr
    machine.install("python3.13", "3.13")
    assert machine.run().stdout == "sotka on 3.13\n"


def test_nothing_is_installed_twice_until_python_is_upgraded_under_the_environment(machine):
    machine.install("python3", "3.14")
    assert "pip of 3.14" in machine.run().stderr
    assert machine.run().stderr == ""
    machine.install("python", "3.15", machine.root / ".venv/bin")
    assert "pip of 3.14" in machine.run().stderr


def test_a_failed_installation_shows_pips_reason_and_is_tried_again(machine):
    machine.install("python3", "3.12")
    failed = machine.run(PIP_STATUS="1")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "pip of 3.12\nНе удалось установить" in failed.stderr
    assert "pip of 3.12" in machine.run().stderr


def test_only_the_tests_get_the_dice_oracle_and_not_its_old_lark(machine):
    machine.install("python3", "3.12")
    log = machine.root / ".venv/bin/pip.log"
    machine.run()
    assert "oracle" not in log.read_text()
    machine.run("test")
    assert re.search("--no-deps --requirement .*/requirements-oracle.txt\n", log.read_text())


@pytest.mark.parametrize("failing", ["", "ruff", "lint-imports", "mypy", "pytest"])
def test_any_one_check_fails_the_whole_and_is_heard(machine, failing):
    machine.install("python3", "3.12")
    checked = machine.run("test", FAILING=failing)
    assert checked.returncode == bool(failing)
    assert f"{failing} on 3.12" in checked.stdout
