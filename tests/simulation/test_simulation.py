import pytest

from tests.simulation.premises import open_premises
from tests.simulation.simulation import Simulation
from tests.support.postgres import need_postgres


def test_a_short_run():
    """To see a seed's steps, run: python -m tests.simulation SEED"""
    need_postgres()
    with open_premises() as premises:
        for seed in range(1, 6):
            simulation = Simulation(seed, verify_every=10)
            try:
                simulation.run(premises)
            except Exception as error:
                pytest.fail(f"Seed {seed}, after {simulation.log[-1]}: {error!r}")
            assert simulation.counts["verify and export", "checked"] >= 3
