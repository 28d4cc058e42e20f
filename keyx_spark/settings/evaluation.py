"""The settings that say what `keyx evaluate` compares, and how."""

from dataclasses import dataclass

from keyx_spark.errors import UsageError
from keyx_spark.settings.base import SettingGroup, setting
from keyx_spark.settings.extraction import METHODS

MATCHES = ("phrases", "words", "keywords")
GOLDS = ("all", "present")
AVERAGES = ("document", "pooled")


@dataclass(frozen=True)
class EvaluationSettings(SettingGroup):
    methods: tuple[str, ...] = setting((), "Methods to compare.", choices=METHODS)
    models: tuple[str, ...] = setting((), "Model folder to compare, or `bundled`. May be repeated.")
    predictions: tuple[str, ...] = setting(
        (), "Index, or table of ids and ranked keyphrases, to score. May be repeated."
    )
    thresholds: tuple[float, ...] = setting((), "Values of Th to sweep.", minimum=0, maximum=0.5)
    word_counts: tuple[int, ...] = setting(
        (), "Values of top_words to sweep.", minimum=1, maximum=10_000
    )
    k: tuple[int, ...] = setting(
        (5, 10, 15), "List lengths at which to score.", minimum=1, maximum=10_000
    )
    match: str = setting(
        "phrases",
        "What ranks the systems: exact stemmed keyphrases, the keyphrases' words, or keywords.",
        choices=MATCHES,
    )
    gold: str = setting(
        "all", "Which gold counts: all, or only that present in the text.", choices=GOLDS
    )
    average: str = setting(
        "document",
        "What ranks the systems: the mean of the documents' scores, or their pooled counts.",
        choices=AVERAGES,
    )
    cross_validate: bool = setting(
        False, "Score each document with a model trained on the other folds."
    )
    folds: int = setting(10, "Folds of the cross-validation.", minimum=2, maximum=100)
    baseline_f1: float | None = setting(
        None, "A published F1, in percent, to test each system against.", minimum=0, maximum=100
    )
    samples: int = setting(
        1_000_000, "Bootstrap samples behind each test.", minimum=100, maximum=100_000_000
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.k:
            raise UsageError("k is empty. Give at least one list length, such as 10.")
