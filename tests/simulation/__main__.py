"""Many seeds: `python -m tests.simulation --seeds 1000`. One again, with its story: `--seed 17`."""

import argparse
import asyncio
import gc
import ssl
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from tests.simulation.run import simulate
from tests.support.postgres import Cluster, fresh_database


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--seeds", type=int, default=100, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the seed to start from")
    parser.add_argument("--seed", type=int, help="run only this one, and print its chats")
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    options = parser.parse_args()
    alone = options.seed is not None
    seeds = [options.seed] if alone else range(options.first, options.first + options.seeds)
    # Otherwise collections come often, and each walks all of aiogram's types.
    gc.freeze()
    gc.set_threshold(50_000)
    ssl.create_default_context = cache(ssl.create_default_context)  # aiogram's, at each restart.
    started, failed, totals = time.monotonic(), [], Counter()
    with ExitStack() as stack:
        server = stack.enter_context(Cluster()).url if options.postgres else None
        for seed in seeds:
            if breaches := run_seed(seed, server, totals, tell=alone):
                failed.append(seed)
                print(f"Seed {seed} failed:", *breaches, sep="\n  ", flush=True)
    print(", ".join(f"{count} {what}" for what, count in totals.items()))
    took = time.monotonic() - started
    print(f"{len(seeds)} seeds in {took:.0f} s, {len(failed)} failed", *failed)
    return 1 if failed else 0


def run_seed(seed, server, totals, *, tell):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(fresh_database(server)) if server else f"sqlite:///{folder}/db"
        try:
            outcome = asyncio.run(simulate(seed, url, folder))
        except Exception:
            return [traceback.format_exc()]
    evening, rig = outcome.evening, outcome.evening.rig
    events = [row for commit in rig.journal.commits for row in commit.events]
    totals["updates"] += len(rig.journal.updates)
    totals["events"] += len(events)
    totals["deadlines passed"] += sum(row["type"] == "DeadlinePassed" for row in events)
    totals["restarts"] += rig.steps.count("setMyDescription") - 1
    if tell:
        print(*evening.story, sep="\n")
        for company in evening.companies:
            print(f"\n=== {company.system} ===\n{rig.transcript(company.chat)}")
    return outcome.breaches


sys.exit(main())
