"""The comparisons that the tests beside this one rest on allow growth, and nothing else."""

import pytest
from release.recordings import lost_keys, lost_values, shape

THEN = [{"id": "a", "n": 1, "note": None}, {"id": "b", "n": 2, "note": "x"}]


def test_keys_and_entries_may_be_added():
    now = [THEN[0] | {"new": 1}, {"id": "c", "n": 0.5, "note": None}, THEN[1]]
    assert lost_values(THEN, now) == lost_keys(shape([THEN]), shape([now])) == []


@pytest.mark.parametrize(
    "now",
    [
        [],
        {"rows": THEN},
        [THEN[0], {"id": "b", "note": "x"}],
        [THEN[0] | {"n": True}, THEN[1]],
        [THEN[0] | {"id": None}, THEN[1]],
        [THEN[0], THEN[1] | {"note": None}],
    ],
)
def test_a_key_that_goes_or_changes_its_type_is_noticed(now):
    assert lost_values(THEN, now)
    assert lost_keys(shape([THEN]), shape([now]))


@pytest.mark.parametrize("now", [THEN[:1], THEN[::-1], [*THEN[::-1], {}], [THEN[0], THEN[0]]])
def test_an_entry_that_goes_or_moves_is_noticed(now):
    assert lost_values(THEN, now)
