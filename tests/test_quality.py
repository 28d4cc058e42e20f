"""The bundled model keeps its F1@10 on corpora that it was not trained on."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest

from keyx_spark import Extractor
from keyx_spark.evaluation.metrics import ranked_texts, score

CORPORA = Path(__file__).parents[2] / "shared" / "corpora"
ALLOWED_DROP = 0.3
MEASURED = {
    "hulth2003": 44.5,
    "semeval2010": 28.6,
    "krapivin2009": 26.7,
    "kdd": 15.8,
    "www": 14.5,
    "marujo2012": 13.9,
}


@pytest.mark.integration
@pytest.mark.skipif(not CORPORA.is_dir(), reason="needs the corpora in ../shared/corpora")
@pytest.mark.parametrize("name", MEASURED)
def test_quality_does_not_drop(name):
    corpus = pq.read_table(CORPORA / f"{name}.test.parquet").to_pydict()
    found = ranked_texts(Extractor().extract(corpus["text"]))
    assert score(found, corpus["keyphrases"], k=10).f1 >= MEASURED[name] - ALLOWED_DROP
