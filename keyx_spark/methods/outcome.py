"""What a method gives for a batch."""

from typing import NamedTuple

from keyx_spark.ragged import Array, Ranking

POSITIVE, BOUNDARY, NEGATIVE = range(3)  # rows of results.REGIONS


class Outcome(NamedTuple):
    """Scores lie in (0, 1]. The extractor cuts both rankings to the lengths that are asked for."""

    keywords: Ranking  # rows of the batch's terms
    keyphrases: Ranking  # rows of `candidates`
    candidates: Array  # of phrases.candidates.CANDIDATE
    regions: Array | None = None  # per candidate, if the method makes a three-way decision
