"""Every command in the table, a new one too, typed in private and under `/secret`."""

import re

from tests.features.systems import CATALOGUE, in_every_system, set_scene

MARK = "меткаэ"
SPY = {
    "prison": "/npc Шпик, охранник, сил 37, прон 37, башка 37",
    "stakes": "/npc Шпик\nкласс: лазутчик 7\nнавыки: шпионаж 7\nЖизненная сила: 737",
    "own": "/npc Шпик, внимательность 737, сила 737, здоровье 737",
}
HIDDEN = re.compile(r"\+37|лазутчик|шпионаж|73[0-9]")
CAST = re.compile("Лом|Рик|Берта|Кабан|Седой|Щегол")
# These are how a GM tells the group what was hidden.
REVEALING = ("reveal",)


def lines_of(verb, own):
    first = verb.examples[0].replace("Лом", own)
    about_the_spy = CAST.sub("Шпик", first, count=1)
    return dict.fromkeys((f"/{verb.name} {MARK}", f"{first} {MARK}", about_the_spy))


async def heard_in_group(table, person, line):
    answer = await person.private.say(line)
    in_group = [each for each in answer.messages if each.chat is table.chat]
    return answer, "\n".join(f"{each.text} {each.markup}" for each in in_group)


@in_every_system
async def test_no_command_brings_the_group_what_its_sender_could_not_expect(table, presenter):
    gm, key = table.gm, presenter.system.key
    await set_scene(table, key)
    for person in (table.anya, table.borya, table.vera):
        await person.private.say("/start")
    assert HIDDEN.search((await gm.private.say(SPY[key])).text)
    await gm.private.say("/secret npc Невидимка")
    verbs = [v for v in CATALOGUE.verbs(presenter) if v.summary and v.name not in REVEALING]
    # A new name, a fight or a death would leave the later commands nothing to do.
    verbs.sort(key=lambda verb: verb.name in ("char", "fight", "kill"))
    # A deadline would redraw the card of a check, with the reason that it has shown already.
    verbs.sort(key=lambda verb: verb.name != "due")
    announced = set()
    for verb in verbs:
        if (line := CAST.sub("Невидимка", verb.examples[0], count=1)) != verb.examples[0]:
            assert "Невидимк" not in (await heard_in_group(table, gm, line))[1], line
        for line in lines_of(verb, "Лом" if key == "prison" else "Рик"):
            for person in (gm,) if verb.gm or "Шпик" in line else (table.anya,):
                _, heard = await heard_in_group(table, person, f"/secret {line[1:]}")
                assert not heard, f"under /secret: {line}"
                answer, heard = await heard_in_group(table, person, line)
                assert not HIDDEN.search(heard) and "Невидимк" not in heard, line
                assert not heard or "Объявлено в группе" in answer, line
                if MARK in heard:
                    announced.add(verb.name)
                    action = (await table.actions())[-1]
                    assert action.characters or "🎲" in heard, f"not a roll or a change: {line}"
    assert {"d100", "item"} <= announced and announced.isdisjoint({"note", "waiting", "timers"})


async def test_a_deadline_on_an_open_check_redraws_it_with_nothing_hidden(yard):
    """Above, `/due` comes before there is anything to wait for."""
    await yard.gm.private.say(SPY["prison"])
    await yard.gm.private.say("/secret npc Невидимка")
    assert "88%" in await yard.gm.private.say("/check Шпик сила 60 +10")
    for line in ("до завтра", MARK, f"через 3 дня {MARK}", "Невидимка через 3 дня", "Шпик +1 день"):
        await yard.gm.private.say(f"/due {line}")
    await yard.skip(days=4)
    heard = yard.transcript()
    assert "Дедлайн прошёл" in heard
    assert not HIDDEN.search(heard) and not re.search(f"{MARK}|Невидимк|88%", heard)
