import re
from pathlib import Path

import tgbot

_POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[0-9,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Early Python 3.11, as in Debian 12, matches those wrongly. Write `(?>(?:…)*)` instead."""
    sources = Path(tgbot.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if _POSSESSIVE_GROUP.search(path.read_text())] == []
