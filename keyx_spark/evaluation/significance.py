"""Bootstrap intervals and tests, after Berg-Kirkpatrick, Burkett and Klein (2012).

Documents are resampled once for all figures, so every comparison between figures is paired.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from keyx_spark.evaluation.metrics import GOLD, HITS, PREDICTED, ratios
from keyx_spark.kernels import kernel

# With fewer, the resamples vary too little and every difference looks real.
MIN_DOCUMENTS = 10
MOST_DRAWS = 2_500
INTERVAL_SAMPLES = 10_000
BINS = 60
_CHUNK = 4_096
_TIE = 1e-9


class Figures(NamedTuple):
    """Figures of the form Σ numerators / Σ denominators. Both are (documents, figures)."""

    numerators: np.ndarray
    denominators: np.ndarray

    @classmethod
    def f1(cls, counts: np.ndarray, counted: np.ndarray, pooled: bool) -> "Figures":
        """From counts (documents, figures, 3), of which the mask `counted` take part."""
        if pooled:
            sizes = counts[..., PREDICTED] + counts[..., GOLD]
            return cls(200.0 * counts[..., HITS] * counted, 1.0 * sizes * counted)
        return cls(ratios(counts)[..., 2] * counted, 1.0 * counted)

    def values(self) -> np.ndarray:
        return _divide(self.numerators.sum(axis=0), self.denominators.sum(axis=0))


class Bootstrap(NamedTuple):
    """One entry per figure."""

    mean: np.ndarray
    deviation: np.ndarray
    edges: np.ndarray  # (figures, BINS + 1)
    histogram: np.ndarray  # (figures, BINS)
    p_baseline: np.ndarray  # one-sided: no better than the baseline
    p_paired: np.ndarray  # two-sided: no different from the reference figure


def _divide(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    return numerators / np.where(denominators > 0, denominators, 1)


def resample(figures: Figures, samples: int, seed: int) -> Iterator[np.ndarray]:
    """The figures on each bootstrap sample, in chunks of (samples, figures).

    Above `MOST_DRAWS` documents a sample draws only that many, and its distance from the observed
    figure is scaled by √(draws / documents): the m-out-of-n bootstrap. That bounds the time.
    """
    observed, documents = figures.values(), len(figures.numerators)
    # Many columns repeat, such as the denominators of means. Each is summed once.
    distinct: dict[bytes, int] = {}
    columns = np.hstack(figures).T.astype(np.float64)
    places = [distinct.setdefault(column.tobytes(), len(distinct)) for column in columns]
    table = np.ascontiguousarray(columns[np.unique(places, return_index=True)[1]])
    drawn = np.empty(min(documents, MOST_DRAWS), dtype=np.uint32)
    random = np.random.default_rng(seed)
    for done in range(0, samples, _CHUNK):
        seeds = random.integers(2**64, size=min(_CHUNK, samples - done), dtype=np.uint64)
        sums = np.empty((len(seeds), len(table)))
        _sum_resamples(table, seeds, drawn, sums)
        shift = _divide(*np.hsplit(sums[:, places], 2)) - observed
        yield observed + shift * np.sqrt(len(drawn) / documents)


@kernel
def _sum_resamples(
    table: np.ndarray, seeds: np.ndarray, drawn: np.ndarray, sums: np.ndarray
) -> None:
    """sums[s, c] = Σ table[c, d] over len(drawn) documents d, drawn by SplitMix64 from seeds[s].

    O(seeds × draws × columns), and several times as fast as drawing and gathering with numpy.
    """
    documents, draws = np.uint64(table.shape[1]), len(drawn)
    for sample in range(len(seeds)):
        seed = seeds[sample]
        for draw in range(draws):
            bits = seed + np.uint64(draw) * np.uint64(0x9E3779B97F4A7C15)
            bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            drawn[draw] = ((bits >> np.uint64(32)) * documents) >> np.uint64(32)
        for column in range(len(table)):
            # Two running sums, so that an addition need not wait for the one before.
            even, odd = 0.0, table[column, drawn[draws - 1]] if draws % 2 else 0.0
            for pair in range(draws // 2):
                even += table[column, drawn[2 * pair]]
                odd += table[column, drawn[2 * pair + 1]]
            sums[sample, column] = even + odd


def intervals(figures: Figures, seed: int) -> np.ndarray:
    """The 95% percentile interval of each figure, as (figures, 2)."""
    return _central(np.vstack(list(resample(figures, INTERVAL_SAMPLES, seed))))


def difference_intervals(figures: Figures, reference: int, seed: int) -> np.ndarray:
    """The 95% interval of each figure less the reference figure, as (figures, 2)."""
    values = np.vstack(list(resample(figures, INTERVAL_SAMPLES, seed)))
    return _central(values - values[:, [reference]])


def _central(values: np.ndarray) -> np.ndarray:
    return np.percentile(values, [2.5, 97.5], axis=0).T


def bootstrap(
    figures: Figures,
    samples: int,
    seed: int,
    baseline: float | np.ndarray = 0.0,
    reference: int = 0,
) -> Bootstrap:
    """Distributions and tests, in memory that does not grow with `samples`.

    Against a baseline b, with δ = figure − b, p is the share of samples whose δ reaches twice the
    observed one (paper 1's Figure 4). Between two figures, p is the share of samples whose
    difference lies as far from the observed difference as that lies from 0. A tie counts, so that
    equal figures are never called different.
    """
    observed = figures.values()
    count = len(observed)
    residuals = figures.numerators - observed * figures.denominators
    error = _divide(np.sqrt((residuals**2).sum(axis=0)), figures.denominators.sum(axis=0))
    width = 9 * np.maximum(error, 0.01) / BINS
    gap = np.abs(observed - observed[reference])
    total, squares, beyond_baseline, beyond_gap = np.zeros((4, count))
    histogram = np.zeros(count * BINS, dtype=np.int64)
    for values in resample(figures, samples, seed):
        shift = values - observed
        total += shift.sum(axis=0)
        squares += (shift**2).sum(axis=0)
        beyond_baseline += (shift >= observed - baseline - _TIE).sum(axis=0)
        beyond_gap += (np.abs(shift - shift[:, [reference]]) >= gap - _TIE).sum(axis=0)
        bins = np.clip(shift / width + BINS / 2, 0, BINS - 1).astype(np.int64)
        histogram += np.bincount((bins + BINS * np.arange(count)).ravel(), minlength=count * BINS)
    return Bootstrap(
        mean=observed + total / samples,
        deviation=np.sqrt(np.maximum(squares / samples - (total / samples) ** 2, 0)),
        edges=observed[:, None] + width[:, None] * (np.arange(BINS + 1) - BINS / 2),
        histogram=histogram.reshape(count, BINS),
        p_baseline=beyond_baseline / samples,
        p_paired=beyond_gap / samples,
    )


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction, which keeps the chance of any false finding among these tests at p."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def format_p(p: float, samples: int) -> str:
    floor = max(1 / samples, 0.0001)
    return f"< {floor:.4f}" if p < floor else f"{p:.4f}"
