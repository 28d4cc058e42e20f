"""evaluate, graph, report and export, at one size and ten times that size."""

from collections.abc import Iterator

from benchmarks import corpora, processes
from benchmarks.bench import Bench, Table


def measure(bench: Bench) -> Iterator[Table]:
    processes.compile_kernels()
    count = bench.scaled(5_000, 50)
    small, large = _seconds(bench, count), _seconds(bench, 10 * count)
    yield Table(
        "tools",
        "The other commands on two cores, in seconds",
        f"By the clock, start-up included. export writes bulk files. {corpora.GENERATED}",
        [
            {
                "command": command,
                f"{count:,} abstracts": small[command],
                f"{10 * count:,} abstracts": large[command],
                "growth": large[command] / small[command],
            }
            for command in small
        ],
    )


def _seconds(bench: Bench, count: int) -> dict[str, float]:
    corpus = corpora.labelled(bench, count)
    with processes.scratch(bench) as folder:
        index, graph = folder / "index", folder / "graph"
        commands = {
            "index": (corpus, index),
            "evaluate": (corpus,),
            "graph": (index, graph),
            "report": (index, "--corpus", corpus, "--graph", graph, "--out", folder / "page.html"),
            "export": (index, "--out", folder / "bulk", "--target", "documents"),
        }
        return {
            command: processes.keyx_on_spark(command, *arguments).seconds
            for command, arguments in commands.items()
        }
