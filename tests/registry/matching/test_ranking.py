import random

import pytest

from registry.matching.ranking import LEFT_OUT, Ranking


@pytest.mark.parametrize("size", [0, 1, 400, 20_000])
@pytest.mark.parametrize("spreads", [(1,), (3, 1), (2, 3, 200), (200, 2), (1, 1, 1)])
def test_the_order_is_that_of_a_plain_sort(size, spreads):
    pick = random.Random(size)
    keys = [bytes(pick.choices(range(LEFT_OUT - spread, LEFT_OUT), k=size)) for spread in spreads]
    keys[0] = bytes(LEFT_OUT if pick.random() < 0.3 else key for key in keys[0])
    matches = [at for at in range(size) if keys[0][at] != LEFT_OUT]
    expected = sorted(matches, key=lambda at: [key[at] for key in keys])

    ranking = Ranking(*keys)
    ranks = pick.sample(range(len(expected)), len(expected))
    assert len(ranking) == len(expected)
    assert [ranking[rank] for rank in ranks] == [expected[rank] for rank in ranks]
