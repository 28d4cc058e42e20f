"""What the report of an index shows. The limits here bound the page's size for any corpus."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

MOST_PHRASES = 4000
MOST_TRENDS = 8
MOST_LANGUAGES = 6
MOST_FAILURES = 10
MOST_SAMPLES = 6
MOST_MARKS = 30
MOST_TOPICS = 48
MAP_TOPICS = 8
LONGEST_LABEL = 70
LONGEST_NOTE = 200


class Phrase(NamedTuple):
    """`documents` hold it in this run, and `before` held it in the run before."""

    key: str
    label: str
    documents: int
    before: int = 0
    topic: int | None = None


class Failure(NamedTuple):
    status: str
    detail: str
    documents: int
    example: str


class Sample(NamedTuple):
    id: str
    language: str
    text: str
    keyphrases: list[dict[str, Any]]


class Topic(NamedTuple):
    number: int
    documents: int
    phrases: list[tuple[str, str]]  # key and label, most telling first


@dataclass
class Health:
    run: str
    facts: dict[str, Any]
    counts: dict[str, int]
    seconds: float
    megabytes: float
    languages: list[tuple[str, int]]
    keyphrases: int
    regions: dict[str, int]  # empty if the method makes no three-way decision
    failures: list[Failure]
    distinct_phrases: int


@dataclass
class Trends:
    documents: int
    same_recipe: bool
    rising: list[Phrase]
    new: list[Phrase]


@dataclass
class Samples:
    """`changed` of the `examined` documents have another text than the run saw."""

    shown: list[Sample]
    examined: int
    changed: int


@dataclass
class Topics:
    index_run: str
    count: int
    largest: list[Topic]
    links: list[tuple[str, str, float]] = field(default_factory=list)  # two keys and a score


@dataclass
class Contents:
    name: str
    health: Health
    phrases: list[Phrase]
    trends: Trends | None = None
    samples: Samples | None = None
    topics: Topics | None = None
