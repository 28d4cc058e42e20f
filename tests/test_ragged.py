from itertools import chain, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark import ragged

LISTS = st.lists(st.lists(st.integers(0, 4), max_size=6), min_size=1, max_size=6)


def flat(lists):
    first = ragged.first_of(np.array([len(values) for values in lists]))
    return first, np.array(list(chain.from_iterable(lists)), float)


def rows_of(ranking):
    return [ranking.row[start:end].tolist() for start, end in pairwise(ranking.first)]


@given(LISTS, st.integers(1, 4))
def test_ranking_is_a_stable_sort_of_each_list(lists, most):
    first, values = flat(lists)
    expected = [sorted(range(*span), key=lambda row: -values[row]) for span in pairwise(first)]
    ranking = ragged.rank(first, values)
    assert rows_of(ranking) == expected
    assert np.array_equal(ranking.score, values[ranking.row])
    assert rows_of(ranking.top(most)) == [rows[:most] for rows in expected]
    assert ranking.keep(ranking.score > 2).mask(len(values)).tolist() == (values > 2).tolist()


@given(LISTS)
def test_rows_know_their_list_and_place(lists):
    first, _ = flat(lists)
    assert list(zip(ragged.owners(first), ragged.places(first), strict=True)) == [
        (owner, place) for owner, values in enumerate(lists) for place in range(len(values))
    ]


@given(LISTS)
def test_an_empty_list_reduces_to_zero(lists):
    first, values = flat(lists)
    assert ragged.reduce_lists(np.add, values, first).tolist() == list(map(sum, lists))


def test_shares_of_the_best_are_never_zero():
    first, values = flat([[0, 1, 4], [], [0, 0]])
    least, *others = ragged.share_of_best(values, first)
    assert 0 < least < 1e-6
    assert others == [0.25, 1, 1, 1]
