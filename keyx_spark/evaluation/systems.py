"""What an evaluation compares: methods, models, swept settings and ready-made predictions."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from keyx_spark.errors import UsageError
from keyx_spark.settings.evaluation import EvaluationSettings
from keyx_spark.settings.extraction import ExtractionSettings

BUNDLED = "bundled"
TRAINED_METHODS = ("cascade", "supervised")
THRESHOLD_METHODS = ("cascade", "three-way")

T = TypeVar("T")


@dataclass(frozen=True)
class System:
    """Either settings to extract with, or the path of predictions."""

    name: str
    settings: ExtractionSettings | None = None
    classifier: str | None = None  # set when a model is trained for each fold
    predictions: str | None = None

    @property
    def uses_model(self) -> bool:
        return self.settings is not None and self.settings.method in TRAINED_METHODS


def list_systems(
    evaluation: EvaluationSettings,
    extraction: ExtractionSettings,
    classifiers: Sequence[str] = ("xgboost",),
) -> list[System]:
    """Every method with every model and swept value that bears on it, then the predictions.

    Predictions alone are scored alone. Cross-validation trains each of the classifiers.
    """
    varied = evaluation.models or evaluation.thresholds or evaluation.word_counts
    wants_method = varied or evaluation.cross_validate or not evaluation.predictions
    wants_model = evaluation.models or evaluation.cross_validate
    default = "three-way" if evaluation.thresholds and not wants_model else extraction.method
    methods = _distinct(evaluation.methods or ([default] if wants_method else []))
    for name, users in [
        ("models", TRAINED_METHODS),
        ("cross_validate", TRAINED_METHODS),
        ("thresholds", THRESHOLD_METHODS),
    ]:
        if getattr(evaluation, name) and not set(methods) & set(users):
            raise UsageError(
                f"{name} has no effect on {', '.join(methods)}. Add {' or '.join(users)} to "
                "the methods, or leave the setting out."
            )
    systems = [
        system
        for method in methods
        for system in _variants(evaluation, replace(extraction, method=method), classifiers)
    ]
    return systems + [System(path, predictions=path) for path in _distinct(evaluation.predictions)]


def _variants(
    evaluation: EvaluationSettings, base: ExtractionSettings, classifiers: Sequence[str]
) -> list[System]:
    trained = base.method in TRAINED_METHODS
    folded = trained and evaluation.cross_validate
    models = _distinct(evaluation.models) if trained else []
    thresholds = _distinct(evaluation.thresholds) if base.method in THRESHOLD_METHODS else []
    word_counts = _distinct(evaluation.word_counts)
    systems = []
    for model, classifier, threshold, top_words in itertools.product(
        models or [base.model or BUNDLED],
        _distinct(classifiers) if folded else [""],
        thresholds or [base.threshold],
        word_counts or [base.top_words],
    ):
        traits = [
            model if len(models) > 1 or (trained and model != BUNDLED) else "",
            classifier if len(set(classifiers)) > 1 else "",
            f"{evaluation.folds}-fold" if folded else "",
            f"Th {threshold:g}" if thresholds else "",
            f"{top_words} words" if word_counts else "",
        ]
        path = None if model == BUNDLED else model
        systems.append(
            System(
                ", ".join(filter(None, [base.method, *traits])),
                replace(base, model=path, threshold=threshold, top_words=top_words),
                classifier or None,
            )
        )
    return systems


def _distinct(values: Sequence[T]) -> list[T]:
    return list(dict.fromkeys(values))
