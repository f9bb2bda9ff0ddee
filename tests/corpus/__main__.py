"""`python -m tests.corpus FILE`: score a batch of typed commands, and list what was not right."""

import sys
from collections import Counter
from pathlib import Path

from tests.corpus.scoring import Verdict, described, judge, read


def _told(answer):
    events = " ".join(map(described, answer.events))
    options = "".join(f" [{label}]" for label in list(answer.options)[:6])
    return f"{'secretly ' * answer.secret}{answer.text!r}{options} {events}"[:400]


def main(path):
    rows = read(Path(path))
    verdicts = []
    for row in rows:
        verdict, got, wanted = judge(row)
        verdicts.append(verdict)
        if verdict is not Verdict.RIGHT:
            print(f"{verdict.name} {row['system']} {row['by']}: {row['typed']!r} = {row['means']}")
            print(f"    got {_told(got)}")
            if verdict in (Verdict.MISREAD, Verdict.MISLABELLED):
                print(f"    not {_told(wanted)}")
    counts = Counter(verdicts)
    print(f"\n{len(rows)} lines")
    for verdict in Verdict:
        print(f"{verdict.value}: {counts[verdict]} ({counts[verdict] / len(rows):.1%})")
    plain = [verdict for row, verdict in zip(rows, verdicts, strict=True) if row["plain"]]
    asked = plain.count(Verdict.ASKED)
    print(
        f"plain ones that got a question: {asked} of {len(plain)} ({asked / (len(plain) or 1):.1%})"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
