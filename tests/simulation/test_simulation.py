"""A quick batch. `python -m tests.simulation` runs as many seeds as there is time for."""

import pytest

from tests.simulation.run import simulate


@pytest.mark.parametrize("seed", range(3))
async def test_an_evening_of_faults_breaks_no_guarantee(seed, sqlite_url, tmp_path):
    assert (await simulate(seed, sqlite_url, tmp_path)).breaches == []


@pytest.mark.parametrize("seed", range(3, 5))
async def test_nor_does_one_on_postgres(seed, postgres_url, tmp_path):
    assert (await simulate(seed, postgres_url, tmp_path)).breaches == []


async def test_a_seed_replays_step_for_step_even_on_the_other_database(
    sqlite_url, postgres_url, tmp_path
):
    first, second = [await simulate(7, url, tmp_path) for url in (sqlite_url, postgres_url)]
    assert first.trace == second.trace
    assert first.breaches == []
