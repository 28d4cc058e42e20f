"""keyx train on all the training sets."""

from collections.abc import Iterator

import pyarrow.parquet as pq

from benchmarks import processes
from benchmarks.bench import Bench, Table

_CORPORA = ("hulth2003.train", "semeval2010.train", "krapivin2009.train")


def measure(bench: Bench) -> Iterator[Table]:
    processes.compile_kernels()
    with processes.scratch(bench) as folder:
        paths = [folder / f"{name}.parquet" for name in _CORPORA]
        documents = 0
        for name, path in zip(_CORPORA, paths, strict=True):
            corpus = bench.corpus(name)
            part = corpus.slice(0, bench.scaled(len(corpus), 10))
            pq.write_table(part, path)
            documents += len(part)
        usage = processes.keyx_on_spark("train", *paths, "--no-adapt", "--out", folder / "model")
    yield Table(
        "train",
        "keyx train on two cores",
        f"From scratch, on {', '.join(_CORPORA)}. By the clock, start-up included.",
        [
            {
                "documents": documents,
                "seconds": usage.seconds,
                "worker's peak MB": usage.worker_peak_mb,
            }
        ],
    )
