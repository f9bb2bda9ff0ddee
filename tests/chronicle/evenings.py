"""Short games to read back, and a way to write them as a script."""

import re

from tests.support.table import Answer

PRISON = """
    gm: /newgame тюрячка Барак
    anya: /char Лом, работяга, сил 20, прон -10
    borya: /char Седой, авторитет, башка 20
    gm: /npc Кабан, работяга, сил 10
"""
STAKES = """
    gm: /newgame ставки Переправа
    anya: /char Берта ¶ класс: плут 2 ¶ навыки: карманник 2
    borya: /char Рик
"""
_STEP = re.compile(r"(\w+)( aside)?: (.+?)(?: 🎲 ([\d ]+))?")


async def play(table, *scripts):
    """The last answer to lines of `who: text`, `who aside: text` in private, or `who: [Button]`.

    `🎲 47 12` at the end loads the dice, and ` ¶ ` breaks a message into lines.
    """
    answer = Answer([])
    for line in filter(None, map(str.strip, "\n".join(scripts).splitlines())):
        who, aside, text, faces = _STEP.fullmatch(line).groups()
        player = getattr(table, who).private if aside else getattr(table, who)
        dice = [int(face) for face in (faces or "").split()]
        if text.startswith("["):
            answer = await player.tap(text.strip("[]"), dice=dice)
        else:
            answer = await player.say(text.replace(" ¶ ", "\n"), dice)
        assert "Например:" not in answer, f"{line} was not understood: {answer.text}"
    return answer


def numbers(answer):
    """The actions on a page, in its order."""
    return re.findall(r"^(?:🤫 |№)(С?\d+) ", answer.text, re.MULTILINE)


def styled(message, style):
    units = message.text.encode("utf-16-le")
    spans = (
        (e["offset"], e["offset"] + e["length"]) for e in message.entities if e["type"] == style
    )
    return [units[2 * start : 2 * end].decode("utf-16-le") for start, end in spans]
