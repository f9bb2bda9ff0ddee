from pathlib import Path

import pytest

from tests.corpus.scoring import Verdict, judge, read

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["commands.jsonl", "tired.jsonl"])
def test_nothing_is_misread_and_nearly_all_works_at_the_first_try(name):
    rows = read(HERE / name)
    verdicts = [judge(row)[0] for row in rows]
    wrong = (Verdict.MISREAD, Verdict.SILENT, Verdict.MISLABELLED)
    assert [row for row, verdict in zip(rows, verdicts, strict=True) if verdict in wrong] == []
    assert verdicts.count(Verdict.RIGHT) >= 0.95 * len(rows)
    plain = [verdict for row, verdict in zip(rows, verdicts, strict=True) if row["plain"]]
    assert plain.count(Verdict.ASKED) <= 0.05 * len(plain)


@pytest.mark.parametrize(
    "means", [["/wound Лом 2"], ["/wound Кабан — нож"], ["/wound Лом — пуля"], "ask", "silence"]
)
def test_the_score_tells_one_meaning_from_another(means):
    row = {"system": "prison", "by": "gm", "typed": "/рана Лом нож", "means": means}
    assert judge(row)[0] is Verdict.MISREAD
