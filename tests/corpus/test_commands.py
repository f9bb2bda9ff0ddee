from pathlib import Path

import pytest

from tests.corpus.scoring import Verdict, judge, read
from tests.corpus.tables import MEMBERS, Kind, game_of

HERE = Path(__file__).parent
# The writer expected a question, but a command unlike any of ours may be another bot's.
NAMES_AS_COMMANDS = {"commands_2.jsonl": ["/Лом 2", "/Берта -2"]}


@pytest.mark.parametrize(
    "name", ["commands.jsonl", "commands_2.jsonl", "commands_3.jsonl", "tired.jsonl"]
)
def test_nothing_is_misread_and_nearly_all_works_at_the_first_try(name):
    rows = read(HERE / name)
    verdicts = [judge(row)[0] for row in rows]
    wrong = (Verdict.MISREAD, Verdict.SILENT, Verdict.MISLABELLED)
    faulty = [row["typed"] for row, verdict in zip(rows, verdicts, strict=True) if verdict in wrong]
    assert faulty == NAMES_AS_COMMANDS.get(name, [])
    assert verdicts.count(Verdict.RIGHT) >= 0.95 * len(rows)
    plain = [verdict for row, verdict in zip(rows, verdicts, strict=True) if row["plain"]]
    assert plain.count(Verdict.ASKED) <= 0.05 * len(plain)


@pytest.mark.parametrize(
    "means", [["/wound Лом 2"], ["/wound Кабан — нож"], ["/wound Лом — пуля"], "ask", "silence"]
)
def test_the_score_tells_one_meaning_from_another(means):
    row = {"system": "prison", "by": "gm", "typed": "/рана Лом нож", "means": means}
    assert judge(row)[0] is Verdict.MISREAD


@pytest.mark.parametrize(
    "tail", ["Вася", "и вася", "стоп", "в столовой с Васей", "в столовой, Доцент тоже"]
)
def test_the_story_of_a_fight_hides_no_fighter(tail):
    assert game_of("prison").say(f"/fight Лом Кабан {tail}", MEMBERS["gm"]).kind is Kind.REFUSED


def test_of_two_near_commands_the_one_with_a_lost_letter_is_offered():
    assert "/ставка?" in game_of("stakes").say("/стака малая", MEMBERS["player"]).text
