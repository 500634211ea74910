import pytest

from hyflex_bridge.search.schedule import FAILED, GO_ON, IMPROVED, RESET, RETURN

MUTATE, SEARCH = 2, 3


def failing_length(made, action=MUTATE, values=()):
    """The steps of one chain that never reaches the incumbent."""
    values, steps = iter(values), 1
    while made.step(action, next(values, 500), 1, 0)[0] == GO_ON:
        steps += 1
    return steps


def succeed_in(made, steps, value):
    while made.state["length"][0] < steps:
        failing_length(made)
    for _ in range(steps - 1):
        assert made.step(MUTATE, 500, 1, 0)[0] == GO_ON
    assert made.step(SEARCH, value, 1, 0)[0] == IMPROVED


def test_lengths_follow_the_luby_sequence_up_to_its_cap(tracker):
    made = tracker(luby_cap=6)
    expected = [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 6, 1]
    assert [failing_length(made) for _ in expected] == expected


def test_terms_up_to_the_longest_success_stretch_by_half_the_mean(tracker):
    made = tracker(luby_rewind=True)
    succeed_in(made, 6, 99)
    lengths = [failing_length(made) for _ in range(15)]
    assert (lengths[:7], lengths[-1]) == ([3, 3, 6, 3, 3, 6, 12], 8)


@pytest.mark.parametrize(("rewind", "expected"), [(True, [1, 1, 2]), (False, [1, 1, 2, 4])])
def test_a_success_may_rewind_the_sequence(tracker, rewind, expected):
    made = tracker(luby_rewind=rewind, stretch=False)
    succeed_in(made, 2, 99)
    assert [failing_length(made) for _ in expected] == expected


@pytest.mark.parametrize(
    ("extension", "after_mutation", "after_search", "while_improving"),
    [("paper", 6, 3, 5), ("thesis", 3, 6, 6), ("none", 3, 3, 3)],
)
def test_chains_extend_to_twice_their_length(
    tracker, extension, after_mutation, after_search, while_improving
):
    made = tracker(chain_length=3, extension=extension)
    assert failing_length(made, MUTATE) == after_mutation
    assert failing_length(made, SEARCH) == after_search
    assert failing_length(made, SEARCH, [900, 800, 700, 600, 600]) == while_improving


@pytest.mark.parametrize(
    ("now", "params", "failures", "event"),
    [
        (199, {}, 1000, RESET),
        (200, {}, 100, RESET),
        (100, {"reset_wait": 1}, 100, RESET),
        (699, {}, 100, RESET),
        (700, {}, 100, RETURN),
        (800, {}, 1, RETURN),
        (800, {"resets": False}, 1100, FAILED),
    ],
)
def test_resets_and_the_return_to_the_best_come_on_time(tracker, now, params, failures, event):
    made = tracker(chain_length=1, **params)
    events = [made.step(MUTATE, 100, now, 100)[0] for _ in range(failures)]
    assert events == [FAILED] * (failures - 1) + [event]


def test_no_reset_follows_the_return(tracker):
    made = tracker(chain_length=1)
    assert made.step(MUTATE, 100, 800, 100)[0] == RETURN
    assert {made.step(MUTATE, 100, 900, 100)[0] for _ in range(1100)} == {FAILED}
