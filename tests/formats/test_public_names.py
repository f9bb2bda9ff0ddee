"""What was written against any release still imports and calls what it did."""

import re
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import pytest

from tests.formats.names import members, signature

HERE = Path(__file__).parent


def still_takes(then, now):
    """Whether every call that fitted the first signature fits the second."""
    if not then or not now:
        return not then
    if then.endswith("async") != now.endswith("async"):
        return False
    old, new = (re.findall(r"[*\w=]+", each.partition(")")[0]) for each in (then, now))
    placed = [[each.rstrip("=") for each in side if each[0] != "*"] for side in (old, new)]
    named = [{each.strip("*=") or each for each in side} for side in (old, new)]
    required = [{each.lstrip("*") for each in side if each[-1] not in "*="} for side in (old, new)]
    in_order = placed[1][: None if "*" in old else len(placed[0])] == placed[0]
    return in_order and named[0] <= named[1] and required[1] <= required[0]


def broken(module, line):
    (name, call), *parts = (re.match(r"(\w+)(.*)", each).groups() for each in line.split(" | "))
    if not hasattr(module, name):
        yield f"{name} is gone"
        return
    thing = getattr(module, name)
    if not still_takes(call, call and signature(thing)):
        yield f"{name}{call} is now {signature(thing)}"
    present = parts and members(thing)
    for member, call in parts:
        if member not in present:
            yield f"{name}.{member} is gone"
        elif not still_takes(call, now := signature(getattr(thing, member, None))):
            yield f"{name}.{member}{call} is now {now}"


@pytest.mark.parametrize("names", sorted(HERE.glob("v*/names.txt")), ids=lambda f: f.parent.name)
def test_every_public_name_is_where_it_was_and_is_called_as_it_was(names):
    faults = []
    for line in names.read_text().splitlines():
        if line.startswith("["):
            module = import_module(line.strip("[]"))
        else:
            faults += (f"{module.__name__}: {fault}" for fault in broken(module, line))
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        ("(a b= *c=)", True),
        ("(a= b= d= c= *e=)", True),
        ("(a d= b= *c=)", False),
        ("(a b *c=)", False),
        ("(a b= *c= *d)", False),
        ("(a *b= *c=)", False),
        ("(a b=)", False),
        ("(x b= *c=)", False),
        ("(a b= *c=) async", False),
        ("", False),
    ],
)
def test_a_signature_may_only_gain_defaults_at_its_end(now, fits):
    assert still_takes("(a b= *c=)", now) == fits


def test_the_third_system_is_as_it_was_released():
    """If it stops working, mend the product: it stands for the systems that others wrote."""
    files = sorted((HERE.parent / "third_system").glob("*.py"))
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    assert sha256(text.encode()).hexdigest()[:16] == "df6bddea73dce487"
