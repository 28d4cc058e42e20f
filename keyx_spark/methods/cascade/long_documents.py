"""Lets a topic count wherever it starts, in a document far longer than a paper.

The model has learned that a paper names its topics in its opening, and keeps to them. A book or a
transcript does not, so there a word or phrase that recurs is described as if it did.
"""

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.text.documents import Documents

LONG_FROM = 25_000  # tokens
RECURS_FROM = 5  # occurrences

# As for a phrase that the abstract names once; on the scales of `columns`.
_AT_MOST = {"position": 80, "word_position": 70, "position_share": 2}
_AT_LEAST = {"early": 14, "spread": 230, "position_weight": 60}


def level_positions(documents: Documents, first: Array, counts: Array, rows: Array) -> None:
    """Change, in place, the position features of the rows that recur in a long document."""
    is_long = ragged.sizes(documents.first) >= LONG_FROM
    if not is_long.any():
        return
    recurs = ragged.spread(is_long, first) & (counts >= RECURS_FROM)
    names = rows.dtype.names or ()
    for limits, bound in ((_AT_MOST, np.minimum), (_AT_LEAST, np.maximum)):
        for name in limits.keys() & names:
            rows[name][recurs] = bound(rows[name][recurs], limits[name])
    if "bursts" in names:
        rows["bursts"][recurs] = np.maximum(
            rows["bursts"][recurs], np.minimum(counts[recurs] // 3, 20)
        )
    if "positionrank" in names:
        rows["positionrank"][recurs] = np.maximum(rows["positionrank"], rows["pagerank"])[recurs]
