import numpy as np
import pytest
from scipy import stats

from keyx_spark.evaluation.significance import (
    MOST_DRAWS,
    Figures,
    bootstrap,
    difference_intervals,
    format_p,
    holm,
    intervals,
    resample,
)


def means(*columns):
    values = np.column_stack(columns).astype(float)
    return Figures(values, np.ones_like(values))


@pytest.mark.parametrize("documents", [25, 40])
def test_the_baseline_test_has_the_binomial_tail(documents):
    # A sample beats the baseline by twice the margin when it draws 3 more hits than the 10.
    scores = 100 * (np.arange(documents) < 10)
    found = bootstrap(means(scores), 1_000_000, seed=0, baseline=100 * 7 / documents)
    share = 10 / documents
    assert found.p_baseline[0] == pytest.approx(stats.binom.sf(12, documents, share), abs=0.002)
    assert found.mean[0] == pytest.approx(100 * share, abs=0.05)
    assert found.deviation[0] == pytest.approx(scores.std() / documents**0.5, rel=0.005)
    assert found.histogram.sum() == 1_000_000


def test_the_paired_test_agrees_with_the_t_test():
    random = np.random.default_rng(1)
    first = random.uniform(0, 100, 300)
    second = first + random.normal(0.4, 3, 300)
    expected = stats.ttest_rel(second, first)
    figures = means(first, second, first)
    assert 0.005 < expected.pvalue < 0.5 < stats.ttest_ind(second, first).pvalue
    assert bootstrap(figures, 50_000, 0).p_paired == pytest.approx(
        [1, expected.pvalue, 1], abs=0.01
    )
    assert difference_intervals(figures, 0, 0)[1] == pytest.approx(
        expected.confidence_interval(), abs=0.02
    )


def test_a_score_equal_to_the_baseline_is_not_better():
    assert bootstrap(means(np.zeros(20)), 1_000, 0, baseline=0).p_baseline[0] == 1


def test_pooled_intervals_agree_with_scipy():
    random = np.random.default_rng(2)
    gold = random.integers(1, 40, 120)
    hits = random.binomial(np.minimum(gold, 10), 0.4)
    counts = np.column_stack([hits, np.full(120, 10), gold])[:, None]
    expected = stats.bootstrap(
        (hits, gold),
        lambda hits, gold, axis: 200 * hits.sum(axis) / (gold + 10).sum(axis),
        paired=True,
        method="percentile",
        random_state=0,
    )
    figures = Figures.f1(counts, np.ones((120, 1), bool), pooled=True)
    assert intervals(figures, 0)[0] == pytest.approx(expected.confidence_interval, abs=0.15)


def test_a_large_corpus_keeps_its_own_standard_error():
    scores = np.random.default_rng(3).exponential(10, 8 * MOST_DRAWS)
    found = bootstrap(means(scores), 10_000, 0)
    assert found.deviation[0] == pytest.approx(stats.sem(scores), rel=0.03)


def test_samples_follow_the_seed():
    figures = means(np.arange(30))
    first, again, other = (next(resample(figures, 100, seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_holm_steps_down():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_p_is_not_shown_finer_than_the_samples_allow():
    shown = [format_p(0, 1_000_000), format_p(0, 200), format_p(0.25, 200)]
    assert shown == ["< 0.0001", "< 0.0050", "0.2500"]
