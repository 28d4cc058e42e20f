"""A summary as one HTML page. Charts are inline SVG, so the page runs no script."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from keyx_spark.evaluation.tables import comparison_tables, score_table
from keyx_spark.report.page import render_page
from keyx_spark.settings.evaluation import GOLDS, MATCHES

Record = dict[str, Any]
Series = tuple[str, Sequence[float] | np.ndarray, Sequence[float] | np.ndarray]  # name, x, y

_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 14, 10, 40
_FEATURE_NAMES = {"pagerank": "PageRank", "positionrank": "PositionRank"}


class Chart(NamedTuple):
    """Everything in pixels. A line is (name, SVG points); a tick is (position, label)."""

    width: int
    height: int
    box: tuple[int, int, int, int]  # left, top, right, bottom
    x_label: str
    y_label: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    lines: list[tuple[str, str]]
    filled: bool


def render(summary: Record) -> bytes:
    systems, headline = summary["systems"], summary["headline"]
    curves = [
        (system["name"], [at["k"] for at in points], [at["f1"] for at in points])
        for system in systems
        if (points := system["f1_by_k"])
    ]
    bootstraps = [
        (system["name"], *_outline(found["edges"], found["histogram"]))
        for system in systems
        if (found := system["bootstrap"])
    ]
    chosen = (headline["match"], headline["gold"])
    kinds = dict.fromkeys([chosen, *((match, gold) for match in MATCHES for gold in GOLDS)])
    scores = [score_table(summary, match, gold) for match, gold in kinds]
    return render_page(
        "evaluation.html",
        title="Evaluation",
        summary=summary,
        comparisons=comparison_tables(summary),
        scores=[table for table in scores if table.rows],
        curve=_chart(curves, "k", "F1"),
        bootstrap=bootstraps and _chart(bootstraps, headline["label"], "density", filled=True),
        densities=dict(map(_feature_chart, summary["feature_densities"])),
    )


def _feature_chart(density: Record) -> tuple[str, Chart]:
    name = density["feature"].replace("_", " ")
    name = _FEATURE_NAMES.get(name.replace(" ", ""), name.capitalize())
    edges = np.linspace(0, 1, len(density["keywords"]) + 1)
    series = [(group, *_outline(edges, density[group])) for group in ("keywords", "others")]
    return name, _chart(series, "normalised value", "density", (360, 210), filled=True)


def _outline(edges: Any, counts: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """A histogram as the steps of a density, from the axis back to the axis."""
    heights = np.array(counts) / (sum(counts) * np.diff(edges))
    return np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1)


def _chart(
    series: Sequence[Series],
    x_label: str,
    y_label: str,
    size: tuple[int, int] = (570, 320),
    filled: bool = False,
) -> Chart:
    left, top, right, bottom = _LEFT, _TOP, size[0] - _RIGHT, size[1] - _BOTTOM
    xs, ys = (np.concatenate([line[axis] for line in series]) for axis in (1, 2))
    x_ticks, y_ticks = _ticks(xs.min(), xs.max()), _ticks(0, ys.max())

    def across(values: Any) -> np.ndarray:
        return np.interp(values, x_ticks[[0, -1]], [left, right]).round(1)

    def up(values: Any) -> np.ndarray:
        return np.interp(values, y_ticks[[0, -1]], [bottom, top]).round(1)

    return Chart(
        *size,
        (left, top, right, bottom),
        x_label,
        y_label,
        [(float(across(tick)), f"{tick:g}") for tick in x_ticks],
        [(float(up(tick)), f"{tick:g}") for tick in y_ticks],
        [(name, " ".join(map("{},{}".format, across(x), up(y)))) for name, x, y in series],
        filled,
    )


def _ticks(low: float, high: float) -> np.ndarray:
    """About six round values that enclose the range."""
    high = high if high > low else low + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * unit for unit in (1, 2, 5, 10) if power * unit * 6 >= high - low)
    return step * np.arange(math.floor(low / step), math.ceil(high / step) + 1)
