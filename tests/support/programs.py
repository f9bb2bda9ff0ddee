"""Finds the programs that tests need, and installs them where the machine has none."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

IS_ROOT = os.geteuid() == 0
# Postgres will not run as root, and the user it runs as instead cannot enter root's home.
TOOLS = Path("/opt/sotka-tests") if IS_ROOT else user_cache_path("sotka-tests")
UNPACKED = TOOLS / "debian"
CONDA = TOOLS / "conda"

Installer = Callable[[], None]


def provide(name: str, find: Callable[[], Path | None], sources: dict[str, Installer]) -> Path:
    """Find a program, or try each source in turn until it is there."""
    if found := find():
        return found
    TOOLS.mkdir(parents=True, exist_ok=True)
    with (TOOLS / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # test workers start together
        for source, install in sources.items():
            if find():
                break
            print(f"The tests need {name}: installing it from {source}.", file=sys.stderr)
            try:
                install()
            except (OSError, subprocess.CalledProcessError) as error:
                print(f"{source} did not provide it: {error}", file=sys.stderr)
    if found := find():
        return found
    raise RuntimeError(f"The tests need {name}. Install it and put it on PATH.")


def environment_for(program: Path) -> dict[str, str]:
    """A program that was unpacked rather than installed must be told where its files are."""
    if not program.is_relative_to(UNPACKED):
        return dict(os.environ)
    patterns = ("lib/*-linux-gnu", "usr/lib/*-linux-gnu", "usr/lib/*-linux-gnu/pulseaudio")
    folders = [str(folder) for pattern in patterns for folder in UNPACKED.glob(pattern)]
    return os.environ | {
        "LD_LIBRARY_PATH": os.pathsep.join(folders),
        "FONTCONFIG_PATH": f"{UNPACKED}/etc/fonts{os.pathsep}/etc/fonts",
        "XDG_DATA_HOME": f"{UNPACKED}/usr/share",
    }


def from_debian(*packages: str) -> None:
    """Unpack packages and what they lack into our own folder: no root, no service started."""
    state = TOOLS / "apt"
    for folder in ("lists/partial", "archives/partial"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    apt = ["apt-get", "-qq", "-o", "Debug::NoLocking=1"]
    apt += ["-o", f"Dir::State::Lists={state / 'lists'}", "-o", f"Dir::Cache={state}"]
    run(*apt, "update")
    run(*apt, "install", "--download-only", "--no-install-recommends", *packages)
    for archive in state.glob("archives/*.deb"):
        run("dpkg-deb", "--extract", archive, UNPACKED)
    shutil.rmtree(state)


def from_conda_forge(package: str) -> None:
    conda = shutil.which("micromamba") or shutil.which("mamba") or "conda"
    run(conda, "create", "-qy", "-p", CONDA, "--override-channels", "-c", "conda-forge", package)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
