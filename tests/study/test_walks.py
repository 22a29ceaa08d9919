"""Seeded random walks through a study's loops. `Walk.check` says what must hold after every step."""

import pytest
from walks import Walk


@pytest.mark.parametrize("seed", range(12))
def test_nothing_is_lost_and_every_estimate_is_refused_or_right(seed, tmp_path):
    walk = Walk(tmp_path, seed).walk()
    assert walk.given and walk.intervals
