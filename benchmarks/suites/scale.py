"""keyx index on many documents, and on documents of very different sizes."""

from collections.abc import Iterator

from benchmarks import corpora, processes
from benchmarks.bench import MB, Bench, Table

_HUGE_DOCUMENTS = 4


def measure(bench: Bench) -> Iterator[Table]:
    processes.compile_kernels()
    count, huge = bench.scaled(100_000), bench.scaled(10 * MB)
    inputs = {
        f"{count:,} abstracts": corpora.abstracts(bench, count),
        f"{10 * count:,} abstracts": corpora.abstracts(bench, 10 * count),
        f"{count:,} abstracts and {_HUGE_DOCUMENTS} documents of {huge / MB:g} MB": corpora.skewed(
            bench, count, _HUGE_DOCUMENTS, huge
        ),
    }
    runs = {name: processes.fresh_index(bench, corpus) for name, corpus in inputs.items()}
    first = next(iter(runs.values()))
    yield Table(
        "scale",
        "keyx index on two cores with a 2 GB driver",
        "By the clock, start-up included. Busy cores are the mean from the first document's "
        f"labelling to the last's. {corpora.GENERATED}",
        [
            {
                "corpus": name,
                "seconds": usage.seconds,
                "× the first": usage.seconds / first.seconds,
                "busy cores": usage.busy_cores,
                "worker's peak MB": usage.worker_peak_mb,
            }
            for name, usage in runs.items()
        ],
    )
