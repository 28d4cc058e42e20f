"""keyx index on large corpora: against yake-rust, on one core and two, and rerun."""

from collections.abc import Iterator

from benchmarks import corpora, processes
from benchmarks.bench import MB, Bench, Table

_PEER_SHARE = 0.1


def measure(bench: Bench) -> Iterator[Table]:
    processes.compile_kernels()
    yield _against_yake_rust(bench)
    yield _cores_and_rerun(bench)


def _against_yake_rust(bench: Bench) -> Table:
    size = bench.scaled(500 * MB)
    ours = processes.fresh_index(bench, corpora.mixed(bench, size))
    part = corpora.mixed(bench, round(size * _PEER_SHARE))
    peer = processes.plain_job(bench, "yake-rust", part).seconds
    floor = processes.plain_job(bench, "nothing", part).seconds
    whole = floor + (peer - floor) / _PEER_SHARE
    return Table(
        "spark-peer",
        f"{size / MB:g} MB of abstracts, news and papers, Parquet to Parquet on two cores",
        f"By the clock, start-up included. yake-rust ran on {_PEER_SHARE:.0%} of the size. For "
        f"the whole, only its time beyond an empty job's is multiplied. {corpora.GENERATED}",
        [
            {
                "job": "keyx index",
                "seconds": ours.seconds,
                "× yake-rust": whole / ours.seconds,
                "worker's peak MB": ours.worker_peak_mb,
            },
            {"job": "yake-rust in mapInPandas, estimated for the whole", "seconds": whole},
            {"job": "yake-rust in mapInPandas, on its part", "seconds": peer},
            {"job": "an empty mapInPandas job, on that part", "seconds": floor},
        ],
    )


def _cores_and_rerun(bench: Bench) -> Table:
    size = bench.scaled(1000 * MB)
    corpus = corpora.papers(bench, size)
    edited = corpora.edited(bench, corpus)
    runs = {}
    with processes.scratch(bench) as folder:
        for name, source, index, cores in (
            ("two cores", corpus, folder / "two", 2),
            ("two cores, after 1% changed", edited, folder / "two", 2),
            ("one core", corpus, folder / "one", 1),
        ):
            usage = processes.keyx_on_spark("index", source, index, cores=cores)
            runs[name] = usage, processes.counts(index)
    return Table(
        "spark-cores",
        f"keyx index on {size / MB:g} MB of papers",
        "By the clock, start-up included. On one core, the JVM is confined to it too. "
        + corpora.GENERATED,
        [
            {
                "run": name,
                "extracted": counts["extracted"],
                "seconds": usage.seconds,
                "× the first": usage.seconds / runs["two cores"][0].seconds,
                "worker's peak MB": usage.worker_peak_mb,
            }
            for name, (usage, counts) in runs.items()
        ],
    )
