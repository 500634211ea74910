import pytest

from hyflex_bridge.cli.experiment_progress import time_left


@pytest.mark.parametrize(
    ("done", "total", "workers", "seconds"),
    [(1, 10, 1, 540), (1, 10, 2, 240), (2, 10, 2, 240), (3, 9, 2, 90), (1, 8, 8, 0)],
)
def test_the_time_left_is_that_of_the_waves_to_come(done, total, workers, seconds):
    assert time_left(60, done, total, workers).total_seconds() == seconds
