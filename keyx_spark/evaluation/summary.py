"""A tally as plain data: what the JSON holds, and what the table and the page show."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from keyx_spark.evaluation import significance
from keyx_spark.evaluation.measures import AVERAGE_NAMES, Measure, Plan, describe
from keyx_spark.evaluation.metrics import GOLD, average
from keyx_spark.evaluation.significance import MIN_DOCUMENTS, Figures
from keyx_spark.evaluation.systems import System
from keyx_spark.evaluation.tally import Tally
from keyx_spark.settings.evaluation import AVERAGES, EvaluationSettings

FORMAT_VERSION = 1
SIGNIFICANCE_LEVEL = 0.05
DENSITY_BINS = 25

Record = dict[str, Any]


@dataclass(frozen=True)
class Evaluation:
    inputs: Sequence[str]
    settings: EvaluationSettings
    plan: Plan
    systems: Sequence[System]
    columns: Sequence[Collection[str]]  # per system: which of keyphrases and keywords it gives
    tally: Tally
    seed: int
    notes: Sequence[str] = ()
    keyword_rows: pa.Table | None = None  # document, label and paper 1's features

    def counts(self, measures: Sequence[Measure], system: int) -> np.ndarray:
        """(documents, measures, 3)"""
        places = [self.plan.measures.index(measure) for measure in measures]
        return self.tally.counts[:, system, places]


def summarise(evaluation: Evaluation) -> Record:
    """All scores are in percent."""
    settings, headline = evaluation.settings, evaluation.plan.headline
    systems = [_system(evaluation, system) for system in range(len(evaluation.systems))]
    counts = evaluation.tally.counts[:, :, evaluation.plan.measures.index(headline)]
    counted = _counted(counts, [headline])
    figures = Figures.f1(counts, counted, settings.average == "pooled")
    best = int(figures.values().argmax())
    testable = counted[:, 0].sum() >= MIN_DOCUMENTS
    for record, tests in zip(
        systems, _tests(evaluation, figures, best) if testable else [], strict=False
    ):
        record |= tests
    notes = [*evaluation.notes, *_status_notes(systems)]
    if without_gold := int((counts[:, 0, GOLD] == 0).sum()):
        notes.append(
            f"Documents whose gold list is empty score 0: {without_gold:,}."
            if headline.gold == "all"
            else f"Documents with no gold present in the text are left out: {without_gold:,}."
        )
    if not testable:
        notes.append(f"Intervals and tests need at least {MIN_DOCUMENTS} documents.")
    at = f"@{headline.k}" if headline.k else ""
    return {
        "format_version": FORMAT_VERSION,
        "inputs": list(evaluation.inputs),
        "documents": len(counts),
        "headline": headline._asdict()
        | {
            "average": settings.average,
            "label": f"F1{at}",
            "description": f"{describe(headline.match, headline.gold)}, "
            + AVERAGE_NAMES[settings.average],
        },
        "best": systems[best]["name"],
        "samples": settings.samples,
        "seed": evaluation.seed,
        "notes": notes,
        "systems": systems,
        "feature_densities": _densities(evaluation.keyword_rows),
    }


def _counted(counts: np.ndarray, measures: Sequence[Measure]) -> np.ndarray:
    """A document with no present gold takes no part in the figures over present gold."""
    return (counts[..., GOLD] > 0) | np.array([each.gold == "all" for each in measures])


def _system(evaluation: Evaluation, index: int) -> Record:
    system, plan, inputs = evaluation.systems[index], evaluation.plan, evaluation.inputs
    pooled = evaluation.settings.average == "pooled"

    def f1(measure: Measure, documents: np.ndarray | slice = slice(None)) -> float:
        counts = evaluation.counts([measure], index)[documents]
        return float(Figures.f1(counts, _counted(counts, [measure]), pooled).values()[0])

    sources = np.array([source for source, _ in evaluation.tally.keys])
    counted = _counted(evaluation.counts([plan.headline], index), [plan.headline])[:, 0]
    by_input = [counted & (sources == source) for source in range(len(inputs))]
    return {
        "name": system.name,
        "settings": asdict(system.settings) if system.settings else None,
        "classifier": system.classifier,
        "predictions": system.predictions,
        "statuses": dict(sorted(evaluation.tally.statuses[index].items())),
        "f1": f1(plan.headline),
        "f1_by_input": [f1(plan.headline, rows) if rows.any() else None for rows in by_input],
        "f1_by_k": [{"k": measure.k, "f1": f1(measure)} for measure in plan.curve],
        "scores": _scores(evaluation, index),
        "bootstrap": None,
        "against_best": None,
        "against_baseline": None,
        "worst": [example._asdict() for example in evaluation.tally.worst[index]],
    }


def _scores(evaluation: Evaluation, system: int) -> list[Record]:
    given = evaluation.columns[system]
    measures = [measure for measure in evaluation.plan.reported if measure.column in given]
    counts = evaluation.counts(measures, system)
    counted = _counted(counts, measures)
    records = []
    for name in AVERAGES:
        pooled = name == "pooled"
        intervals = significance.intervals(Figures.f1(counts, counted, pooled), evaluation.seed)
        for place, measure in enumerate(measures):
            rows = counts[counted[:, place], place]
            interval = intervals[place].tolist() if len(rows) >= MIN_DOCUMENTS else None
            records.append(
                measure._asdict()
                | {"average": name, "documents": len(rows)}
                | average(rows, pooled)._asdict()
                | {"f1_interval": interval}
            )
    return records


def _tests(evaluation: Evaluation, figures: Figures, best: int) -> list[Record]:
    baseline, values = evaluation.settings.baseline_f1, figures.values()
    result = significance.bootstrap(
        figures, evaluation.settings.samples, evaluation.seed, baseline or 0.0, best
    )
    gaps = significance.difference_intervals(figures, best, evaluation.seed)
    records: list[Record] = [
        {
            "bootstrap": {
                name: getattr(result, name)[system].tolist()
                for name in ("mean", "deviation", "edges", "histogram")
            }
        }
        for system in range(len(values))
    ]
    others = np.delete(np.arange(len(values)), best)
    adjusted = significance.holm(result.p_paired[others]).tolist()
    for system, p in zip(others, adjusted, strict=True):
        records[system]["against_best"] = {
            "difference": float(values[system] - values[best]),
            "interval": gaps[system].tolist(),
            "p": float(result.p_paired[system]),
            "p_holm": p,
            "significant": p < SIGNIFICANCE_LEVEL,
        }
    if baseline is not None:
        for record, value, p in zip(records, values, result.p_baseline.tolist(), strict=True):
            record["against_baseline"] = {
                "baseline": baseline,
                "difference": float(value - baseline),
                "p": p,
                "significant": p < SIGNIFICANCE_LEVEL,
            }
    return records


def _status_notes(systems: list[Record]) -> list[str]:
    names: dict[str, list[str]] = {}
    for system in systems:
        failed = [f"{n:,} {status}" for status, n in system["statuses"].items() if status != "ok"]
        if failed:
            names.setdefault(", ".join(failed), []).append(system["name"])
    return [
        f"Documents without a result score 0: {failed} ({'; '.join(names[failed])})."
        for failed in names
    ]


def _densities(rows: pa.Table | None) -> list[Record]:
    """Each feature's density over [0, 1], for keywords and for the other words."""
    if rows is None:
        return []
    is_keyword = rows["label"].to_numpy().astype(bool)
    if is_keyword.all() or not is_keyword.any():
        return []

    def density(values: np.ndarray) -> list[float]:
        return np.histogram(values, DENSITY_BINS, (0, 1), density=True)[0].tolist()

    return [
        {
            "feature": name,
            "keywords": density(rows[name].to_numpy()[is_keyword]),
            "others": density(rows[name].to_numpy()[~is_keyword]),
        }
        for name in rows.column_names
        if name not in ("document", "label")
    ]
