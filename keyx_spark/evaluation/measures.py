"""The ways in which one document's lists are scored, all counted in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from keyx_spark.evaluation.matching import Stems, stems
from keyx_spark.evaluation.metrics import Gold, Match
from keyx_spark.settings.evaluation import GOLDS, MATCHES, EvaluationSettings

CURVE_LENGTH = 20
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
        curve = [headline._replace(k=k) for k in sorted({*range(1, CURVE_LENGTH + 1), *ks})]
        return cls(headline, tuple(reported), tuple(curve))

    @property
    def measures(self) -> list[Measure]:
        return list(dict.fromkeys(self.reported + self.curve))

    @property
    def longest(self) -> int:
        return max(measure.k or 0 for measure in self.curve)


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
        self._headline, self._measures, self._language = plan.headline, plan.measures, language
        self._wordings = {stems(phrase, language): phrase for phrase in reversed(gold)}
        self._gold = Gold(gold, language, text)

    def judge(self, keyphrases: Sequence[str], keywords: Sequence[str]) -> Judgement:
        texts = {"keyphrases": keyphrases, "keywords": keywords}
        ranked = {name: [stems(text, self._language) for text in texts[name]] for name in texts}
        counts = [
            self._gold.count(ranked[each.column], each.k, each.unit, each.gold == "present")
            for each in self._measures
        ]
        column, k = self._headline.column, self._headline.k
        shown = dict(zip(texts[column][:k], ranked[column], strict=False))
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
