"""What a small job pays before its first document."""

from collections.abc import Callable, Iterator
from statistics import median

from benchmarks import corpora, peers, processes
from benchmarks.bench import Bench, Cell, Table
from benchmarks.processes import Usage, keyx


def measure(bench: Bench) -> Iterator[Table]:
    with processes.scratch(bench) as folder:
        file = folder / "abstract.txt"
        file.write_text(bench.texts("hulth2003.test")[0], "utf-8")
        yake = (peers.environment(bench.work) / "bin" / "yake", "--input_file", file)
        own_cache = {"KEYX_CACHE_DIR": str(folder / "cache")}
        first = keyx("extract", file, variables=own_cache).seconds
        processes.run(*yake)
        ours, theirs = _medians(
            5, lambda: keyx("extract", file, variables=own_cache), lambda: processes.run(*yake)
        )
    rows: list[dict[str, Cell]] = [
        {"job": "compiling, on first use", "seconds": first - ours},
        _row("keyx extract on one abstract", ours, "YAKE's command", theirs),
    ]

    processes.compile_kernels()
    corpus = corpora.abstracts(bench, 100)
    ours, theirs = _medians(
        bench.scaled(3),
        lambda: processes.fresh_index(bench, corpus),
        lambda: processes.plain_job(bench, "nothing", corpus),
    )
    rows.append(_row("keyx index on 100 abstracts", ours, "an empty mapInPandas job", theirs))
    yield Table(
        "startup",
        "Start-up",
        "Whole commands by the clock, as medians of runs in turns. Compiling is what the first "
        "keyx extract takes beyond a later one, with an empty cache.",
        rows,
    )


def _medians(repeats: int, *commands: Callable[[], Usage]) -> list[float]:
    rounds = [[command().seconds for command in commands] for _ in range(repeats)]
    return [median(seconds) for seconds in zip(*rounds, strict=True)]


def _row(job: str, ours: float, against: str, theirs: float) -> dict[str, Cell]:
    return {
        "job": job,
        "seconds": ours,
        "against": against,
        "its seconds": theirs,
        "ratio": ours / theirs,
    }
