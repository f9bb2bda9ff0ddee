"""`python -m tests.benchmark`: the measures of docs/performance.md, which gives their method."""

import argparse
import asyncio
import gc
import tempfile
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from tests.benchmark.measures import MEASURES
from tests.benchmark.rig import Rig
from tests.support.postgres import Cluster, fresh_database


async def measure(database, names):
    with ExitStack() as stack:
        folder, files = Path(stack.enter_context(tempfile.TemporaryDirectory())), count()
        cluster = stack.enter_context(Cluster(durable=True)) if database == "postgres" else None

        def new_database():
            if cluster:
                return stack.enter_context(fresh_database(cluster.url))
            return f"sqlite:///{folder}/{next(files)}.db"

        for name in names:
            async with Rig(folder) as rig:
                async for what, ours, against, unit in MEASURES[name](rig, new_database):
                    ratio = f"{ours / against:.2f}" if against else "—"
                    figures = f"{ours:.4g} / {against:.4g} {unit} | {ratio}"
                    print(f"| {database} | {what} | {figures} |", flush=True)
            gc.collect()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--database", choices=("postgres", "sqlite"), help="default: both")
parser.add_argument("--only", choices=MEASURES, nargs="+", default=list(MEASURES))
options = parser.parse_args()
# The emulator keeps every message, and its pauses to collect garbage would be charged to the bots.
gc.disable()
for kind in (options.database,) if options.database else ("postgres", "sqlite"):
    asyncio.run(measure(kind, options.only))
