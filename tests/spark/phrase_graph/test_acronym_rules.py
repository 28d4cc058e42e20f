import numpy as np
import pandas as pd
import pytest

from keyx_spark.spark.phrase_graph.acronym_rules import find_aliases

TERMS = pd.Index(["ml", *(f"term{i}" for i in range(1, 20))])
LEARNING, STATISTICS, MUSIC = [1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]


def mention(key, letters, context, times=1, with_acronym=False):
    row = (key, " " not in key, letters, with_acronym, np.array(context, np.int32).tobytes())
    return [row] * times


def aliases(*groups):
    columns = ["key", "is_word", "letters", "with_acronym", "context"]
    found = find_aliases(
        pd.DataFrame([r for group in groups for r in group], columns=columns), TERMS
    )
    return dict(zip(found.alias, found.key, strict=True))


ACRONYM = mention("ml", "ml", [0, *LEARNING], 5)
DEFINED = mention("machin learn", "ml", [0, *LEARNING], 2, with_acronym=True)


def test_merges_the_one_expansion_seen_with_the_acronym():
    by_chance = mention("music librari", "ml", MUSIC, 50)
    assert aliases(ACRONYM, DEFINED, by_chance) == {"ml": "machin learn"}


def test_leaves_an_acronym_with_two_meanings():
    rival = mention("maximum likelihood", "ml", STATISTICS, with_acronym=True)
    assert aliases(ACRONYM, DEFINED, rival) == {}


def test_leaves_an_acronym_that_is_mostly_used_in_another_context():
    assert aliases(mention("ml", "ml", [0, *MUSIC], 20), DEFINED) == {}


def test_leaves_a_key_that_is_also_a_plain_word():
    assert aliases(ACRONYM, DEFINED, mention("ml", "", MUSIC, 3)) == {}


@pytest.mark.parametrize(
    ("context", "expected"), [(LEARNING, {"svm": "support vector machin"}), (MUSIC, {})]
)
def test_initials_alone_need_a_shared_context(context, expected):
    acronym = mention("svm", "svm", LEARNING, 3)
    assert aliases(acronym, mention("support vector machin", "svm", context, 3)) == expected


def test_a_corpus_without_acronyms_or_context():
    assert aliases(mention("network", "", [])) == {}
    assert aliases(mention("svm", "svm", []), mention("some very mild", "svm", [])) == {}
