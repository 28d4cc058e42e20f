import itertools

import numpy as np
import pytest

from keyx_spark.report.phrase_map import HEIGHT, WIDTH, place


@pytest.mark.parametrize(("count", "widest"), [(1, 100), (2, 100), (80, 150), (80, 600)])
def test_labels_stay_on_the_map_and_apart(count, widest):
    chance = np.random.default_rng(count)
    sizes = np.column_stack([chance.uniform(30, widest, count), np.full(count, 24)])
    centres = place(sizes, np.arange(count) % 8, [(0, count - 1, 1.0)])
    placed = ~np.isnan(centres[:, 0])
    assert placed.all() or widest > 150
    boxes = list(zip((centres - sizes / 2)[placed], (centres + sizes / 2)[placed], strict=True))
    assert all((low >= 0).all() and (high <= [WIDTH, HEIGHT]).all() for low, high in boxes)
    for (low, high), (other_low, other_high) in itertools.combinations(boxes, 2):
        assert (high <= other_low).any() or (other_high <= low).any()


def test_a_topic_keeps_together():
    groups = np.arange(40) % 4
    centres = place(np.full((40, 2), [80, 20]), groups, [])
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    together = groups[:, None] == groups
    assert distances[together].mean() < distances[~together].mean() / 2
