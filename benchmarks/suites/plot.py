"""Quality against speed, drawn from the results file into quality-speed.svg beside it."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.bench import Bench, Table
from benchmarks.peers import PEERS
from keyx_spark.errors import UsageError


def measure(bench: Bench) -> Iterator[Table]:
    results = json.loads(bench.results.read_text("utf-8")) if bench.results.exists() else {}
    if not {"speed", "quality"} <= set(results):
        raise UsageError(f"{bench.results} lacks figures. Run the speed and quality suites first.")
    (speeds,) = (row for row in results["speed"]["rows"] if row["documents"] == "abstracts")
    corpora = [row for row in results["quality"]["rows"] if row["keyx"] is not None]
    points = {name: (speeds[name], mean(row[name] for row in corpora)) for name in ("keyx", *PEERS)}
    path = bench.results.with_name("quality-speed.svg")
    _draw(points, len(corpora), path)
    yield Table(
        "plot",
        "Quality against speed",
        f"Speed on abstracts, and mean F1@10 over {len(corpora)} corpora. Drawn in {path.name}.",
        [{"system": name, "MB per CPU second": x, "F1@10": y} for name, (x, y) in points.items()],
    )


def _draw(points: dict[str, tuple[float, float]], corpus_count: int, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        colour, weight = ("#0b62d6", "bold") if name == "keyx" else ("#555555", "normal")
        axes.scatter(*point, s=70, color=colour, zorder=2)
        offset = {"xytext": (0, 9), "textcoords": "offset points", "ha": "center"}
        axes.annotate(name, point, color=colour, weight=weight, **offset)
    axes.set_xscale("log")
    axes.margins(x=0.1)
    axes.set_ylim(0, 1.2 * max(f1 for _, f1 in points.values()))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("MB of abstracts per CPU second (log scale)")
    axes.set_ylabel(f"F1@10, mean of {corpus_count} corpora")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e6e6")
    # Text stays text, and the same figures give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "keyx"}):
        figure.savefig(path, metadata={"Date": None})
