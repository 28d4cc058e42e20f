"""Run a command as a user would, and watch the time, cores and memory that it takes."""

import contextlib
import json
import os
import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks import peers
from benchmarks.bench import MB, ROOT, Bench
from keyx_spark.errors import RunError

_SECONDS_BETWEEN_LOOKS = 0.5


@dataclass(frozen=True)
class Usage:
    seconds: float  # by the clock, start-up included
    worker_peak_mb: float  # resident, of the largest Python worker
    busy_cores: float  # the mean, from the first Python worker's work to the last one's


def run(*command: object, cores: int = 2, variables: dict[str, str] | None = None) -> Usage:
    """Run a command to its end, with all its threads and children confined to `cores` cores."""
    words = list(map(str, command))
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    watcher = _Watcher()
    with tempfile.TemporaryFile() as log:
        started = time.monotonic()
        with subprocess.Popen(
            ["taskset", "--cpu-list", allowed, *words],
            stdout=log,
            stderr=log,
            # An installed package has bytecode, as the peers do.
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | (variables or {}),
        ) as process:
            # Readable as soon as the process ends, whereas a wait with a timeout polls.
            ended = os.pidfd_open(process.pid)
            while not select.select([ended], [], [], _SECONDS_BETWEEN_LOOKS)[0]:
                watcher.look(psutil.Process(process.pid))
            seconds = time.monotonic() - started
            os.close(ended)
        if process.returncode:
            log.seek(0)
            output = log.read().decode(errors="replace")[-2000:]
            raise RunError(f"`{' '.join(words)}` ended with {process.returncode}:\n{output}")
    return Usage(seconds, watcher.worker_peak / MB, watcher.busy_cores())


def keyx(*arguments: object, variables: dict[str, str] | None = None) -> Usage:
    return run(sys.executable, "-P", "-m", "keyx_spark", *arguments, variables=variables)


def keyx_on_spark(*arguments: object, cores: int = 2) -> Usage:
    spark = ("--master", f"local[{cores}]", "--driver-memory", "2g")
    return run(sys.executable, "-P", "-m", "keyx_spark", *arguments, *spark, cores=cores)


def plain_job(bench: Bench, work: str, corpus: Path) -> Usage:
    """Run plain_job.py, doing `nothing` or `yake-rust` to each document."""
    with scratch(bench) as folder:
        job = ROOT / "benchmarks" / "plain_job.py"
        peers_path = peers.site_packages(bench.work)
        return run(sys.executable, "-P", job, work, corpus, folder / "out", peers_path)


def fresh_index(bench: Bench, corpus: Path, cores: int = 2) -> Usage:
    with scratch(bench) as folder:
        return keyx_on_spark("index", corpus, folder / "index", cores=cores)


def counts(index: Path) -> dict[str, int]:
    return json.loads((index / "latest" / "run.json").read_text("utf-8"))["counts"]


def compile_kernels() -> None:
    """Fill the kernels' cache, so that no timed run pays for it."""
    keyx("extract", ROOT / "README.md")


@contextlib.contextmanager
def scratch(bench: Bench) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        yield Path(folder)


class _Watcher:
    """Samples a process tree. Spark's Python workers are the Python descendants of its JVM."""

    def __init__(self) -> None:
        self.worker_peak = 0
        self._cpu_seconds: dict[int, float] = {}
        self._worker_ids: set[int] = set()
        self._samples: list[tuple[float, float, float]] = []  # clock, CPU of all, of the workers

    def look(self, root: psutil.Process) -> None:
        for process in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                self._cpu_seconds[process.pid] = sum(process.cpu_times()[:2])
                if process != root and process.name().startswith("python"):
                    self._worker_ids.add(process.pid)
                    self.worker_peak = max(self.worker_peak, peak_bytes(process.pid))
        workers = sum(self._cpu_seconds[pid] for pid in self._worker_ids)
        self._samples.append((time.monotonic(), sum(self._cpu_seconds.values()), workers))

    def busy_cores(self) -> float:
        least_work = _SECONDS_BETWEEN_LOOKS / 4
        working = [(a, b) for a, b in pairwise(self._samples) if b[2] - a[2] > least_work]
        if not working:
            return 0.0
        first, last = working[0][0], working[-1][1]
        return (last[1] - first[1]) / (last[0] - first[0])


def peak_bytes(pid: int) -> int:
    """The kernel's own record, which misses no peak between two looks. 0 once it has ended."""
    with contextlib.suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text()):
            return int(peak[1]) * 1024
    return 0
