"""The papers' methods keep the quality that the papers, or replicas of them, report."""

from pathlib import Path

import pytest

from keyx_spark.evaluation.metrics import average
from reproduction import paper1, paper2

CORPORA = Path(__file__).parents[3] / "shared" / "corpora"

pytestmark = [
    pytest.mark.integration,
    pytest.mark.skipif(not CORPORA.is_dir(), reason="needs the corpora in ../shared/corpora"),
]


@pytest.fixture(scope="module")
def model():
    return paper1.train(paper1.training_rows(CORPORA), "XGB")


@pytest.mark.parametrize(("corpus", "least"), [("hulth2003", 52), ("krapivin2009", 43.6)])
def test_three_way_reaches_paper_2(corpus, least):
    (counts,) = paper2.word_counts(CORPORA, corpus, [{}])
    assert average(counts).f1 >= least


# Paper 1 less 3 points where it tested on unseen papers. Elsewhere, a plain replica's figure.
@pytest.mark.parametrize(
    ("corpus", "least"),
    [
        ("krapivin2009", 27.9),
        ("kdd", 19.3),
        ("www", 20.1),
        ("hulth2003", 53.4),
        ("semeval2010", 42.1),
        ("marujo2012", 40.7),
    ],
)
def test_supervised_stays_near_paper_1(model, corpus, least):
    assert paper1.Tested(CORPORA, corpus, {"XGB": model}).keywords("XGB")[2] > least
