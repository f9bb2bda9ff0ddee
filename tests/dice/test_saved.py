"""Tables as they are typed, and the rules of macros and tables."""

import pytest

from domain.dice.play.lots import RollOnTable
from domain.game.characters import OwnerChanged
from domain.game.macros import SaveMacro
from domain.game.refusals import TooMany
from domain.game.tables import TableRolled, WriteTable
from domain.game.transfer import Import
from tests.prison.yard import LOM, Yard
from tgbot.parsing.errors import Invalid
from tgbot.parsing.tables import read_table


def table_of(text):
    heading, *rows = text.split("|")
    return read_table(heading, rows)


@pytest.mark.parametrize(
    ("text", "faces", "entry"),
    [
        ("т|раз|два", [2], "два"),
        ("т:|- 3 крысы|• пусто", [1], "3 крысы"),
        ("т|3 крысы|пусто", [1], "3 крысы"),
        ("т|4. два|1–3) раз", [3], "раз"),
        ("т|01 - 95 — раз|96-00: два", [100], "два"),
        ("т 2к6|2-6 раз|7-12 два", [3, 4], "два"),
        ("т|[[d4[яд]]] и [[ 2к6kh1 ]]", [4, 1, 5], "4 и 5"),
    ],
)
def test_the_dice_pick_an_entry_and_fill_it_in(text, faces, entry):
    yard = Yard()
    yard.do(WriteTable(table_of(text)))
    assert yard.do(RollOnTable("Т"), dice=faces).first(TableRolled).entry == entry


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("т|1-3 раз|5 два", "4 нет строки"),
        ("т|1-3 раз|3 два", "две строки"),
        ("т|3-1 раз", "меньшее"),
        ("т|1-3 раз|два", "строки 2 нет номера"),
        ("т|2-6 раз|7-12 два", "начинаются с 2"),
        ("т 2d6|2-6 раз|7-11 два", "от 2 до 12"),
        ("т|1-1001 раз", "1000"),
        ("т|раз|[[d0]]", "строке 2"),
        ("т|[[сила]]", "нужны кубики"),
        ("т|[[60d6]] [[60d6]]", "100 кубиков"),
        ("т" + "|раз" * 201, "200"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_table_is_refused_with_the_cause(text, cause):
    with pytest.raises(Invalid, match=cause):
        table_of(text)


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        (lambda name: SaveMacro(name, "d6"), 50),
        (lambda name: WriteTable(table_of(f"{name}|а")), 100),
    ],
)
def test_at_the_limit_one_can_still_be_rewritten(command, limit):
    yard = Yard()
    for place in range(limit):
        yard.do(command(f"имя{place}"))
    refusal = yard.refused(command("лишний"))
    assert isinstance(refusal, TooMany) and refusal.limit == limit
    yard.do(command("Имя0"))


def test_after_an_import_macros_go_to_the_new_gm_and_to_whoever_claims_the_character():
    yard = Yard()
    yard.do(SaveMacro("засада", "d6"))
    yard.do(SaveMacro("погода", "d6", for_everyone=True))
    yard.do(SaveMacro("урон", "d6"), by=yard.world.characters[LOM].owner)
    yard.do(Import(90), by=90)
    world = OwnerChanged(LOM, None, 91).apply(yard.world)
    assert set(world.macros) == {"90:засада", "0:погода", "91:урон"}
