"""A summary's figures as tables of text, for the terminal and the page alike."""

from typing import Any, NamedTuple

from keyx_spark.evaluation.measures import describe
from keyx_spark.evaluation.significance import format_p

Record = dict[str, Any]


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]  # the first cell names the system


def _interval(bounds: list[float] | None, sign: str = "") -> str:
    return f"{bounds[0]:{sign}.1f} to {bounds[1]:{sign}.1f}" if bounds else ""


def _f1(value: float | None) -> str:
    return "no gold" if value is None else f"{value:.1f}"


def score_table(summary: Record, match: str, gold: str, whole_lists: bool = False) -> Table:
    rows = []
    for system in summary["systems"]:
        scores = {
            (score["k"], score["average"]): score
            for score in system["scores"]
            if (score["match"], score["gold"]) == (match, gold) and not (whole_lists and score["k"])
        }
        for place, k in enumerate(dict.fromkeys(k for k, _ in scores)):
            mean, pooled = scores[k, "document"], scores[k, "pooled"]
            cells = [f"{s[n]:.1f}" for s in (mean, pooled) for n in ("precision", "recall", "f1")]
            cells.insert(3, _interval(mean["f1_interval"]))
            rows.append(["" if place else system["name"], str(k or "all"), *cells])
    return Table(
        f"{describe(match, gold).capitalize()}: averaged by document, then pooled",
        ["system", "k", "P", "R", "F1", "95% interval", "pooled P", "pooled R", "pooled F1"],
        rows,
    )


def comparison_tables(summary: Record) -> list[Table]:
    """The ranking with its paired tests, the tests against a baseline, and F1 by input."""
    headline, samples = summary["headline"], summary["samples"]
    label, basis = headline["label"], f"{headline['label']} ({headline['description']})"
    ranked = sorted(summary["systems"], key=lambda system: -system["f1"])
    tables = []
    if len(ranked) > 1:
        header = ["system", label, "to the best", "95% interval", "paired p", "verdict"]
        rows = [[each["name"], f"{each['f1']:.1f}", *_paired(each, summary)] for each in ranked]
        tables.append(Table(f"Ranking by {basis}", header, rows))
    if against := ranked[0]["against_baseline"]:
        rows = [
            [
                system["name"],
                f"{system['f1']:.1f}",
                f"{test['difference']:+.1f}",
                format_p(test["p"], samples),
                "better" if test["significant"] else "not shown better",
            ]
            for system in ranked
            for test in [system["against_baseline"]]
        ]
        title = f"Against a baseline of {against['baseline']:g}, by {basis}"
        tables.append(Table(title, ["system", label, "difference", "p", "verdict"], rows))
    if len(summary["inputs"]) > 1:
        rows = [
            [path, *(_f1(system["f1_by_input"][source]) for system in ranked)]
            for source, path in enumerate(summary["inputs"])
        ]
        tables.append(Table(f"{basis} by input", ["input", *(s["name"] for s in ranked)], rows))
    return tables


def _paired(system: Record, summary: Record) -> list[str]:
    test = system["against_best"]
    if not test:
        return ["", "", "", "best" if system["name"] == summary["best"] else "not tested"]
    return [
        f"{test['difference']:+.1f}",
        _interval(test["interval"], "+"),
        format_p(test["p_holm"], summary["samples"]),
        "worse" if test["significant"] else "may be chance",
    ]
