import itertools

import numpy as np
import pytest

from keyx_spark import Extractor
from keyx_spark.methods.cascade.columns import CHEAP_FEATURES, RANKER_FEATURES
from tests.model.support import SAMPLE
from tests.support import phrases

TEXTS = [text for text, _ in SAMPLE]


@pytest.fixture(scope="module")
def rows():
    return Extractor().extract(TEXTS).to_pylist()


def test_regions_follow_from_scores_which_descend(rows):
    regions = set()
    for row in rows:
        scores = [phrase["score"] for phrase in row["keyphrases"]]
        assert scores == sorted(scores, reverse=True)
        assert 0 <= scores[-1] <= scores[0] <= 1
        expected = [
            "positive" if s >= 0.5 else "boundary" if s >= 0.2 else "negative" for s in scores
        ]
        assert [phrase["region"] for phrase in row["keyphrases"]] == expected
        regions.update(expected)
    assert regions == {"positive", "boundary", "negative"}


def test_a_result_depends_on_neither_batch_nor_order(rows):
    extractor = Extractor()
    assert extractor.extract(TEXTS[::-1]).to_pylist()[::-1] == rows
    assert [extractor.extract([text]).to_pylist()[0] for text in TEXTS[::4]] == rows[::4]


def test_a_fragment_of_a_better_phrase_must_also_occur_outside_it(rows):
    for row in rows:
        for better, worse in itertools.combinations(row["keyphrases"], 2):
            words, better_words = set(worse["key"].split()), set(better["key"].split())
            assert words != better_words
            assert not words < better_words or worse["count"] > better["count"]


def test_reorderings_are_one_entry():
    found = phrases("The quality of service is high, but the service quality is not what it was.")
    assert len({text.lower() for text in found} & {"quality of service", "service quality"}) == 1


@pytest.mark.parametrize(
    "defined", ["support vector machine (SVM)", "SVM (support vector machine)"]
)
def test_an_acronym_and_its_expansion_are_one_entry(defined):
    found = phrases(f"We train a {defined} on images. The SVM is fast, and the SVM is small.")
    (entry,) = (found[text] for text in found if text in ("SVM", "support vector machine"))
    assert entry["count"] >= 3


def test_reasons_add_up_to_the_log_odds_less_one_constant_per_stage(rows):
    extractor, rest = Extractor(), {}
    groups = {"first stage": CHEAP_FEATURES, "second stage": RANKER_FEATURES}
    for text, row in zip(TEXTS[::17], rows[::17], strict=True):
        explained = extractor.explain(text)
        assert [entry["key"] for entry in explained] == [p["key"] for p in row["keyphrases"]]
        for entry in explained:
            names, shares = zip(*entry["reasons"], strict=True)
            assert set(names) == set(groups[entry["decided_by"]].values())
            assert list(shares) == sorted(shares, key=abs, reverse=True)
            log_odds = np.log(entry["score"] / (1 - entry["score"]))
            rest.setdefault(entry["decided_by"], []).append(log_odds - sum(shares))
    assert len(rest["second stage"]) > 10
    assert all(np.ptp(values) < 0.02 for values in rest.values())
