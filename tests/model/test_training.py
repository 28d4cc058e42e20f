import numpy as np
import pytest

from keyx_spark.errors import DataError, UsageError
from keyx_spark.methods.cascade.columns import MEMORY_FEATURES
from keyx_spark.methods.cascade.memory import ENTRY
from keyx_spark.model.cascade_rows import RankerRows
from keyx_spark.model.cascade_training import SIGHTING, fold_of, with_memory
from keyx_spark.model.folder import read_model
from keyx_spark.model.rows import in_order
from tests.model.support import SAMPLE, hit_rate, planted, results, train

pytestmark = pytest.mark.usefixtures("small_forests")
PHRASE_RATE = list(MEMORY_FEATURES).index("phrase_rate") - len(MEMORY_FEATURES)


def remembered(documents, wordings, labels):
    """The memory's rate for each row's phrase, as the ranker is trained on it."""
    rows, sightings = np.zeros(len(labels), RankerRows.dtype), np.zeros(len(labels), SIGHTING)
    rows["document"] = sightings["document"] = documents
    rows["wordings"][:, 0] = sightings["key"] = wordings
    rows["label"] = sightings["gold"] = labels
    sightings["expected"] = 0.5
    return with_memory(rows, sightings, np.zeros(0, ENTRY))[0][:, PHRASE_RATE]


def test_memory_features_never_use_a_row_s_own_label():
    random = np.random.default_rng(0)
    documents = random.integers(-(2**63), 2**63, 4000)
    wordings = random.choice(random.integers(1, 2**63, 800), 4000)
    true = wordings % 2
    assert np.corrcoef(remembered(documents, wordings, true), true)[0, 1] > 0.5
    shuffled = random.permutation(true)
    rates = remembered(documents, wordings, shuffled)
    assert abs(np.corrcoef(rates, shuffled)[0, 1]) < 0.06
    own = fold_of({"document": documents}, 12) == 3
    flipped = remembered(documents, wordings, shuffled ^ own)
    assert np.array_equal(flipped[own], rates[own])
    assert not np.array_equal(flipped[~own], rates[~own])


def test_rows_of_repeated_texts_have_one_order():
    random, rows = np.random.default_rng(0), np.zeros(200, RankerRows.dtype)
    rows["document"], rows["place"] = random.integers(0, 9, (2, 200))
    rows["features"][:, -1] = np.arange(200)
    ordered = in_order(rows)
    assert ordered.tobytes() == in_order(random.permutation(rows)).tobytes()
    assert (np.diff(9 * ordered["document"] + ordered["place"]) >= 0).all()
    assert sorted(ordered["features"][:, -1]) == list(range(200))


def test_the_model_depends_on_neither_order_nor_partitioning():
    documents = [*SAMPLE[15:], (SAMPLE[15][0], SAMPLE[15][1][:2]), SAMPLE[16]]
    model = train(documents, adapt=False)
    assert train(documents[::-1], parts=3, adapt=False).files == model.files


def test_a_planted_pattern_is_learned_from_scratch():
    assert hit_rate(train(planted(90, seed=0), adapt=False), planted(30, seed=1)) > 0.8


@pytest.mark.parametrize("adapt", [False, True])
@pytest.mark.parametrize(
    "documents",
    [
        SAMPLE[:1],
        SAMPLE[:3],
        SAMPLE[:1] * 6,
        SAMPLE[30:],
        [*SAMPLE[:2], ("...", ["dots"]), (SAMPLE[2][0], [None, "", "walrus"])],
    ],
    ids=["one", "three", "copies", "no English", "odd gold"],
)
def test_small_and_odd_corpora_give_a_model_that_works(documents, adapt):
    files = train(documents, adapt=adapt).files
    model = read_model("m", lambda path: files[path[2:]])
    for method in ("cascade", "supervised"):
        (row,) = results(model, SAMPLE[5:6], method=method)
        assert all(0 <= phrase["score"] <= 1 for phrase in row["keyphrases"])


@pytest.mark.parametrize("adapt", [False, True])
def test_gold_that_is_absent_from_the_texts_is_refused(adapt):
    with pytest.raises(DataError, match="nothing to learn"):
        train([(text, ["walrus"]) for text, _ in SAMPLE[:3]], adapt=adapt)


def test_gold_words_that_never_form_their_phrase_cannot_train_a_cascade():
    documents = [(text, [" walrus ".join(gold)]) for text, gold in SAMPLE[:3]]
    with pytest.raises(DataError, match="cascade has nothing to learn"):
        train(documents, adapt=False)


def test_a_model_without_the_cascade_says_so():
    model = train(SAMPLE[:10], cascade=False, classifier="naive-bayes")
    assert set(model.files) == {"keywords.json", "trained-on.npy", "manifest.json"}
    assert results(model, SAMPLE[10:11], method="supervised")[0]["keywords"]
    with pytest.raises(UsageError, match="without the cascade"):
        results(model, SAMPLE[:1])
    with pytest.raises(UsageError, match="no cascade to adapt"):
        train(SAMPLE[:10], start=model)
