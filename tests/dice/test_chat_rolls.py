"""The dice language through the bot."""

import re
from pathlib import Path

from tests.chronicle.evenings import STAKES, play, styled
from tests.chronicle.logfiles import exported

ROOT = Path(__file__).parents[2]


async def test_the_language_needs_no_game(table):
    kept = await table.anya.say("/roll 4d6kh3 статы", dice=[5, 1, 6, 3])
    assert kept.text == "Аня · 4к6kh3 · статы\n🎲 5 🎲 1 + 🎲 6 + 🎲 3 = 14"
    assert styled(kept.card, "strikethrough") == ["🎲 1"]
    assert "= 22" in await table.anya.say("/d20+5 с преимуществом", dice=[3, 17])
    assert "🎲 6💥 + 🎲 2 = 8" in await table.anya.say("/d6!", dice=[6, 2])
    assert "Провал" in await table.anya.say("/d100 против 60", dice=[59])
    assert "«сила»" in await table.anya.say("/roll 2d6+сила")
    assert "🎲 2 → право" in await table.anya.say("/choose лево, право", dice=[2])
    assert "25 из 108" in await table.anya.say("/odds 4d6kh3>=15")


async def test_a_refusal_names_its_cause_and_logs_nothing(yard):
    before = len(await yard.actions())
    causes = {"3d6!p": "«!p»", "d6/0": "ноль", "d6rr<7": "никогда", "d6/башка": "ноль"}
    for dice, cause in {**causes, "Кабан 2d6": "не ваш", "21xd6": "20"}.items():
        assert cause in await yard.anya.say(f"/roll {dice}")
    assert len(await yard.actions()) == before


async def test_notation_inside_a_reason_is_never_passed_over(yard):
    for late in ("с преимуществом", "против 15", "kh1", "2d6 урона", "/wound Лом"):
        assert "Пояснение" in (await yard.anya.say(f"/roll d20 атака {late}")).labels
    await yard.anya.say("/roll d20 атака с преимуществом")
    assert "= 17" in await yard.anya.tap("Условие броска", dice=[3, 17])
    assert "= 8" in await yard.anya.say("/roll d20 атака +5", dice=[3])
    for prose in ("— атака с преимуществом", "бой против 3 воров", "против ветра", ", 2 двери"):
        assert "🎲 7" in await yard.anya.say(f"/roll d20 {prose}", dice=[7])


async def test_dice_take_numbers_from_the_rollers_sheet(yard):
    assert "🎲 1 + 🎲 2 +20 Силище = 23" in await yard.anya.say("/r 2d6+сила", dice=[1, 2])
    assert "= 13" in await yard.gm.say("/r Кабан 2d6+сила", dice=[1, 2])
    await yard.gm.say("/r 2d6+сила")
    assert "= 3" in await yard.gm.tap("Седой", dice=[1, 2])
    assert "= 0" in await yard.anya.say("/r (сила-50)d6")
    assert "= 57 против 50" in await yard.gm.say("/r Кабан d100 сила", dice=[47])
    assert "Лом · к6 · 2 кубика" in await yard.anya.say("/stats Лом")


async def test_stakes_have_their_own_numbers_and_odds(table):
    await play(table, STAKES)
    rolled = await table.anya.say("/r d6+карманник+жс", dice=[1])
    assert "🎲 1 +2 карманник +10 Жизненная сила = 13" in rolled
    assert "Шанс: 41%\n1 переброс: 65,19%" in await table.anya.say("/odds большая")
    assert "занято" in await table.anya.say("/macro большая 2d6")
    await table.borya.say("/stake малая", dice=[90])
    await table.borya.say("/roll")
    assert "🎲 80" in await table.borya.tap("Ещё раз", dice=[80])


async def test_odds_use_the_sheet_and_roll_nothing(yard):
    await yard.gm.say("/wound Лом")
    before = len(await yard.actions())
    assert "+20 Силище −10 рана\nШанс: 51%" in await yard.anya.say("/odds сила 60")
    assert "(5 из 6)" in await yard.anya.say("/шансы 2d6+сила>=25")
    assert "слишком долго" in await yard.anya.say("/odds 100d1000")
    await yard.anya.say("/odds")
    assert "Шанс: 61%" in await yard.anya.tap("Силище")
    assert len(await yard.actions()) == before


async def test_a_hidden_sheet_shows_in_no_roll_refusal_or_odds(yard):
    await yard.gm.private.say("/npc Тень, работяга, сил 97")
    await yard.gm.private.say("/r Тень 2d6+сила против 40", dice=[5, 4])
    assert yard.chat.messages[-1].text == "Тень · 🎲 5 🎲 4 · №6\n✅ Успех"
    await yard.gm.say("/adjust 6 +1")
    await yard.gm.private.say("/secret Тень d6+сила", dice=[6])
    await yard.gm.say("/reveal С1")
    # The stats differ, and the answers must not.
    for line in ("/r Тень ({}/100)d6", "/r Тень d6/{}", "/odds Тень d6+{}", "/odds Тень {} 60"):
        strong, weak = [(await yard.gm.say(line.format(stat))).text for stat in ("сила", "ум")]
        assert strong == weak and "🎲" not in strong
    await yard.anya.say("/history")
    files = [(await exported(yard.anya, kind)).decode() for kind in ("json", "bbcode")]
    assert not re.search(r"(?<![\w.#])(97|10[367])\b", "".join([yard.transcript(), *files]))
    assert "от 98 до 103" in await yard.gm.private.say("/odds Тень d6+сила")


async def test_free_dice_are_adjusted_with_their_verdict(yard):
    await yard.anya.say("/r 2d6+1>=8", dice=[3, 3])
    assert "+1 свет = 8 против 8\n✅ Успех\nБыло: ❌" in await yard.gm.say("/adjust 5 +1 свет")
    assert "= 6 против 8" in await yard.gm.say("/adjust 5 -2")
    await yard.anya.say("/r 2d6", dice=[3, 3])
    assert "= 11" in await yard.gm.say("/adjust 8 +5")
    await yard.anya.say("/r d4, d6", dice=[1, 2])
    await yard.gm.say("/adjust 10 +5")
    assert "🎲 1 = 1\n🎲 2 +5 от мастера = 7" in await yard.gm.tap("2-й")


async def test_every_example_of_the_page_works(yard):
    page = (ROOT / "docs/dice.md").read_text("utf-8")
    examples = re.findall(r"`\n?(/\w+ [^`]+)`", page)
    assert len(examples) > 30
    for line in examples:
        person = (
            yard.gm if line.startswith(("/wound", "/time", "/table", "/macro всем")) else yard.anya
        )
        answer = await person.say(line)
        assert re.search("№|В среднем|Шанс", answer.text) and not answer.card.reply_to, line


async def test_start_up_and_a_plain_roll_load_neither_library(host):
    program = (
        "import sys, tgbot.app; from tgbot.cli import app;"
        "from tgbot.parsing.dice import parse_dice;"
        "assert parse_dice('2d6 + 1d4 - 1 урон') and not {'lark', 'icepool'} & set(sys.modules)"
    )
    assert await host.run(script=program) == (0, "", "")
