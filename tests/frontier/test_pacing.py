from hypothesis import given, settings
from hypothesis import strategies as st

from beetools.frontier.pacing import slots_of
from beetools.frontier.rows import SLOTS


@settings(max_examples=10)
@given(st.sets(st.text("abc:123", min_size=1, max_size=8), min_size=2, max_size=5))
def test_workers_split_the_slots_and_a_death_moves_only_its_share(workers):
    shares = {worker: set(slots_of(worker, workers)) for worker in workers}
    assert sorted(slot for share in shares.values() for slot in share) == list(range(SLOTS))
    assert min(map(len, shares.values())) > SLOTS / len(workers) * 0.7
    survivors = workers - {min(workers)}
    assert all(shares[worker] <= set(slots_of(worker, survivors)) for worker in survivors)
