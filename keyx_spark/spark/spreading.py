"""Gives every core its share of the text, with a shuffle only where the input splits badly."""

import heapq
import math
from collections.abc import Sequence
from typing import Any

from pyspark.sql import DataFrame

# Less text than this is labelled sooner than another worker starts.
_WORTH_SHARING = 256 * 2**10
_SMALL_TASK, _LARGE_TASK = 8 * 2**20, 64 * 2**20
_MOST_SMALL_TASKS_PER_CORE = 16
# A shuffle of the text costs about this share of the time that labelling it takes.
_SHUFFLE_COST = 0.1


def task_count(text_bytes: int, cores: int) -> int:
    """A multiple of the cores: enough tasks to even out large documents, and none of them tiny."""
    if text_bytes < _WORTH_SHARING:
        return 1
    per_core = text_bytes / cores
    small_tasks = min(per_core / _SMALL_TASK, _MOST_SMALL_TASKS_PER_CORE)
    return cores * math.ceil(max(small_tasks, per_core / _LARGE_TASK))


def splits_well(partition_bytes: Sequence[int], cores: int) -> bool:
    """Whether these tasks, each started on the first free core, end about when a shuffle would."""
    loads = [0] * cores
    for size in partition_bytes:
        heapq.heapreplace(loads, loads[0] + size)
    return max(loads) <= max((1 + _SHUFFLE_COST) * sum(loads) / cores, _WORTH_SHARING)


def spread_measured(corpus: DataFrame, partition_bytes: Sequence[int]) -> DataFrame:
    """Spread a corpus of which the bytes of text in each partition are known."""
    cores = corpus.sparkSession.sparkContext.defaultParallelism
    if splits_well(partition_bytes, cores):
        return corpus
    return corpus.repartition(task_count(sum(partition_bytes), cores), "id")


def spread(df: DataFrame) -> DataFrame:
    """Spread a plain scan of fewer files than cores, which Spark may be unable to split.

    This runs no job. Any other DataFrame keeps the order and partitions that its maker gave it.
    """
    if df.isStreaming:
        return df
    cores = df.sparkSession.sparkContext.defaultParallelism
    plan = df._jdf.queryExecution().optimizedPlan()
    file_bytes = _scanned_bytes(plan)
    if file_bytes is None or not 0 < len(df.inputFiles()) < cores:
        return df
    tasks = task_count(2 * file_bytes, cores)  # Parquet holds text in about half its size
    return df.repartition(tasks) if tasks > 1 else df


def _scanned_bytes(plan: Any) -> int | None:
    """The size of the files that a plan reads, if it does no more than select from them."""
    if plan.nodeName() == "LogicalRelation":
        return plan.relation().sizeInBytes()
    if plan.nodeName() not in ("Project", "Filter", "Union"):
        return None
    children = plan.children()
    sizes = [_scanned_bytes(children.apply(i)) for i in range(children.size())]
    return None if None in sizes else sum(filter(None, sizes))
