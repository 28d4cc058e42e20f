"""The ways in which one document's lists are scored, all counted in one pass."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from keyx_spark.evaluation.matching import Stems, stems
from keyx_spark.evaluation.metrics import Gold, Match
from keyx_spark.settings.evaluation import GOLDS, MATCHES, EvaluationSettings

CURVE_LENGTH = 30
_MOST_SHOWN = 40
_MATCH_NAMES = {
    "phrases": "exact stemmed keyphrases",
    "words": "word overlap of keyphrases",
    "keywords": "word overlap of keywords",
}
_GOLD_NAMES = {"all": "all gold", "present": "only gold present in the text"}
AVERAGE_NAMES = {"document": "averaged by document", "pooled": "pooled"}


def describe(match: str, gold: str) -> str:
    return f"{_MATCH_NAMES[match]}, {_GOLD_NAMES[gold]}"


class Measure(NamedTuple):
    match: str
    gold: str
    k: int | None  # None scores the whole list

    @property
    def column(self) -> str:
        return "keywords" if self.match == "keywords" else "keyphrases"

    @property
    def unit(self) -> Match:
        return "phrases" if self.match == "phrases" else "words"


@dataclass(frozen=True)
class Plan:
    """What is counted. The headline ranks the systems, and the curve follows it along k."""

    headline: Measure
    reported: tuple[Measure, ...]
    curve: tuple[Measure, ...]
    lengths: tuple[int, ...]  # top_k and each k above it

    @classmethod
    def of(cls, settings: EvaluationSettings, top_k: int) -> "Plan":
        """The headline is at the k nearest to the length of the lists that would be indexed."""
        ks = sorted(set(settings.k))
        nearest = min(ks, key=lambda k: abs(k - top_k))
        headline = Measure(
            settings.match, settings.gold, None if settings.match == "keywords" else nearest
        )
        reported = [
            Measure(match, gold, k)
            for match in MATCHES
            for gold in GOLDS
            for k in ([*ks, None] if match == "keywords" else ks)
        ]
        lengths = sorted({max(k, top_k) for k in ks})
        end = CURVE_LENGTH if settings.match == "keywords" else min(lengths[-1], CURVE_LENGTH)
        curve = [headline._replace(k=k) for k in sorted({*range(1, end + 1), *ks})]
        return cls(headline, tuple(reported), tuple(curve), tuple(lengths))

    @functools.cached_property
    def measures(self) -> list[Measure]:
        return list(dict.fromkeys(self.reported + self.curve))


class Answer(NamedTuple):
    """One system's lists for one document."""

    status: str  # a result's status, or "missing" from a table of predictions
    keyphrases: Sequence[str]
    keywords: Sequence[str]
    # The keyphrases under smaller values of top_k, for a method whose ranking depends on it.
    shorter: Sequence[tuple[int, Sequence[str]]] = ()

    def ranked(self, measure: Measure) -> Sequence[str]:
        if measure.column == "keywords":
            return self.keywords[: measure.k]
        fitting = (texts for top_k, texts in self.shorter if measure.k and measure.k <= top_k)
        return next(fitting, self.keyphrases)[: measure.k]


class Judgement(NamedTuple):
    """A count (hits, predicted, gold) per measure, and the headline's wordings."""

    counts: list[tuple[int, int, int]]
    hits: list[str]
    wrong: list[str]
    missed: list[str]
    absent: list[str]  # missed, and nowhere in the text


class Judge:
    """Scores any number of systems on one document, whose text is stemmed once."""

    def __init__(self, plan: Plan, text: str, language: str, gold: Sequence[str]) -> None:
        self._headline, self._measures = plan.headline, plan.measures
        self._stems = functools.cache(functools.partial(stems, language=language))
        self._wordings = {self._stems(phrase): phrase for phrase in reversed(gold)}
        self._gold = Gold(gold, language, text)

    def judge(self, answer: Answer) -> Judgement:
        counts = [
            self._gold.count(
                list(map(self._stems, answer.ranked(each))),
                each.k,
                each.unit,
                each.gold == "present",
            )
            for each in self._measures
        ]
        shown = {text: self._stems(text) for text in answer.ranked(self._headline)}
        return Judgement(counts, *(group[:_MOST_SHOWN] for group in self._sort_out(shown)))

    def _sort_out(self, shown: dict[str, Stems]) -> tuple[list[str], ...]:
        unit = self._headline.unit

        def parts(phrase: Stems) -> set[Stems]:
            return {phrase} if unit == "phrases" else {(word,) for word in phrase}

        wanted = self._gold.items(unit, self._headline.gold == "present")
        unfound = wanted.difference(*map(parts, shown.values()))
        findable = unfound & self._gold.items(unit, present=True)
        hits = [text for text, phrase in shown.items() if parts(phrase) & wanted]
        gold = [(text, parts(phrase)) for phrase, text in reversed(self._wordings.items())]
        return (
            hits,
            [text for text in shown if text not in hits],
            [text for text, items in gold if items & findable],
            [text for text, items in gold if items & unfound and not items & findable],
        )
