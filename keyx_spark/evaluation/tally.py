"""The counts of many documents, gathered batch by batch and merged in any order."""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyx_spark.evaluation.measures import Answer, Judge, Plan
from keyx_spark.evaluation.metrics import GOLD, ratios

WORST_DOCUMENTS = 10
_EXCERPT = 280


class Document(NamedTuple):
    source: int  # position of its corpus among the inputs
    id: str
    text: str
    language: str
    gold: Sequence[str]


class Example(NamedTuple):
    f1: float
    source: int
    id: str
    status: str
    excerpt: str
    hits: list[str]
    wrong: list[str]
    missed: list[str]
    absent: list[str]

    def badness(self) -> tuple[float, int, int, str]:
        """Among equals, the document that offered most to find is the worse."""
        return self.f1, -len(self.missed), self.source, self.id


class Tally(NamedTuple):
    keys: list[tuple[int, str]]  # (source, id) of each document
    counts: np.ndarray  # (documents, systems, measures, 3)
    statuses: list[Counter[str]]  # per system
    worst: list[list[Example]]  # per system


def tally(plan: Plan, documents: Sequence[Document], answers: Sequence[Sequence[Answer]]) -> Tally:
    """`answers` holds, for each system, one answer per document."""
    measures = plan.measures
    headline = measures.index(plan.headline)
    counts = np.zeros((len(documents), len(answers), len(measures), 3), dtype=np.int32)
    examples: list[list[Example]] = [[] for _ in answers]
    for row, document in enumerate(documents):
        judge = Judge(plan, document.text, document.language, document.gold)
        excerpt = document.text[:_EXCERPT] + "…" * (len(document.text) > _EXCERPT)
        for system, found in enumerate(answers):
            status = found[row].status
            counts[row, system], *wordings = judge.judge(found[row])
            count = counts[row, system, headline]
            if count[GOLD]:
                f1 = float(ratios(count)[2])
                examples[system].append(
                    Example(f1, document.source, document.id, status, excerpt, *wordings)
                )
    return Tally(
        [(document.source, document.id) for document in documents],
        counts,
        [Counter(answer.status for answer in found) for found in answers],
        [_worst(found) for found in examples],
    )


def merge(tallies: Sequence[Tally]) -> Tally:
    """Documents are put in one order, so that resampling does not depend on the partitioning."""
    keys = [key for part in tallies for key in part.keys]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    systems = range(len(tallies[0].statuses))
    return Tally(
        [keys[row] for row in order],
        np.concatenate([part.counts for part in tallies])[order],
        [sum((part.statuses[system] for part in tallies), Counter()) for system in systems],
        [_worst([each for part in tallies for each in part.worst[system]]) for system in systems],
    )


def _worst(examples: list[Example]) -> list[Example]:
    return heapq.nsmallest(WORST_DOCUMENTS, examples, key=Example.badness)
