import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.evaluation.matching import stems
from keyx_spark.evaluation.metrics import Gold, count_matches, ranked_texts, score
from keyx_spark.results import KEYPHRASE

GOLD = [["neural networks", "graph theory", "pruning"], ["Spark"]]
PREDICTED = [["Neural-Network", "neural networks", "graph"], None]


def test_exact_phrases_divide_by_k_and_count_a_repeat_once():
    assert count_matches(PREDICTED, GOLD, k=5).tolist() == [[1, 5, 3], [0, 5, 1]]
    assert score(PREDICTED, GOLD, k=5) == pytest.approx((10, 100 / 6, 12.5))
    assert score(PREDICTED, GOLD, k=5, pooled=True) == pytest.approx((10, 25, 200 / 14))


def test_word_overlap_splits_both_sides():
    assert count_matches(PREDICTED, GOLD, match="words").tolist() == [[3, 3, 5], [0, 0, 1]]
    assert count_matches(PREDICTED, GOLD, match="words", k=1)[0].tolist() == [2, 2, 5]
    assert score(PREDICTED, GOLD, match="words") == pytest.approx((50, 30, 37.5))


def test_present_gold_is_whole_words_in_order():
    gold = Gold(["neural networks", "graph theory", "art"], "en", "A neural network's theory part.")
    assert gold.items("phrases", present=True) == {("neural", "network")}
    assert gold.items("words", present=True) == {("neural",), ("network",), ("theori",)}


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "ﬁnite Generalizations", "finite general"),
        ("fr", "élections régionales", "Élection régionale"),
        ("de", "Häuser", "haus"),
        ("hi", "फिल्में", "फिल्म"),
        ("as", "সৌৰজগত!", "সৌৰজগত"),
        ("zh", "机器 学习", "机器学习"),
    ],
)
def test_wordings_match_in_any_language(language, one, other):
    assert stems(one, language) == stems(other, language) != ()


def test_gold_is_found_inside_unspaced_text():
    gold = Gold(["机器学习", "GPU", "图论"], "zh", "我们用GPU研究机器学习方法。")
    assert gold.items("phrases", present=True) == {tuple("机器学习"), ("gpu",)}


phrases = st.lists(st.lists(st.sampled_from("bcdfg"), min_size=1, max_size=2).map(" ".join))


@given(phrases, phrases, st.integers(1, 6))
def test_f1_is_the_harmonic_mean_of_plain_set_ratios(predicted, gold, k):
    hits = len(set(predicted[:k]) & set(gold))
    precision, recall = 100 * hits / k, 100 * hits / max(len(set(gold)), 1)
    f1 = 2 * precision * recall / (precision + recall) if hits else 0
    assert score([predicted], [gold], k=k) == pytest.approx((precision, recall, f1))


def test_texts_are_read_from_results():
    column = pa.array([[{"text": "a", "score": 1.0}, {"text": "b"}], None], pa.list_(KEYPHRASE))
    assert ranked_texts(pa.table({"keyphrases": column})) == [["a", "b"], []]
