"""Measure keyx beside its peers, on an otherwise idle Linux machine.

Tables are printed, and merged into a JSON file. The first run installs the peers into an
environment of their own in the work folder, where generated corpora (4 GB) are kept too.
"""

import argparse
import json
import os
import platform
import sys
import time
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from benchmarks import pages, peers
from benchmarks.bench import FIGURES, ROOT, Bench, Table
from keyx_spark.errors import KeyxError

# Each is a module of benchmarks/suites/ with a function `measure(bench)` that yields tables.
SUITES = {
    "speed": "Extractor against the peers and networkx, and its time by stage",
    "quality": "F1@10 beside the peers, and the gain of each feature group",
    "limits": "growth on pathological documents and large vocabularies",
    "startup": "keyx extract, compiling, and keyx index on 100 documents",
    "spark": "keyx index against yake-rust, on one core and two, and rerun",
    "scale": "a million abstracts, workers' memory, and skew",
    "train": "keyx train on all the training sets",
    "tools": "evaluate, graph, report and export at two sizes",
    "plot": "draw quality against speed from the results file",
}
DEFAULT_SUITES = ("speed", "quality")


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description=__doc__,
        epilog="suites:\n" + "\n".join(f"  {name:9}{about}" for name, about in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="or `all`; default: speed quality")
    add("--corpora", type=Path, default=ROOT.parent / "shared" / "corpora", metavar="DIR")
    add("--work", type=Path, default=cache / "keyx-benchmark", metavar="DIR")
    add("--scale", type=float, default=1.0, metavar="F", help="multiplies every size")
    add(
        "--results",
        type=Path,
        metavar="FILE",
        help="default: docs/figures/benchmark.json at scale 1",
    )
    arguments = parser.parse_args()
    if arguments.suites == ["all"]:
        arguments.suites = list(SUITES)
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no suite {', '.join(sorted(unknown))}; choose from {', '.join(SUITES)}")
    if not arguments.scale > 0:
        parser.error("--scale must be above 0")
    return arguments


def record(table: Table, bench: Bench) -> None:
    """Put the table in the results file, in place of its last version."""
    results = json.loads(bench.results.read_text("utf-8")) if bench.results.exists() else {}
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    results[table.name] = asdict(table) | {"scale": bench.scale, "machine": machine}
    rounded = json.loads(json.dumps(results), parse_float=lambda n: float(f"{float(n):.4g}"))
    bench.results.parent.mkdir(parents=True, exist_ok=True)
    bench.results.write_text(json.dumps(rounded, indent=1, ensure_ascii=False) + "\n", "utf-8")
    if bench.results.parent == FIGURES:
        pages.publish(table)


def main() -> int:
    arguments = parse_arguments()
    work = arguments.work.resolve()
    # Figures from a reduced run do not replace the published ones.
    results = arguments.results or (FIGURES if arguments.scale == 1 else work) / "benchmark.json"
    bench = Bench(arguments.corpora.resolve(), work, arguments.scale, results)
    work.mkdir(parents=True, exist_ok=True)
    exit_code = 0
    for suite in arguments.suites or DEFAULT_SUITES:
        started = time.monotonic()
        try:
            peers.install(work)
            for table in import_module(f"benchmarks.suites.{suite}").measure(bench):
                print(table.markdown(), flush=True)
                record(table, bench)
        except KeyxError as error:  # the other suites can still run
            print(f"{suite} failed: {error}", file=sys.stderr)
            exit_code = error.exit_code
        print(f"{suite} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
