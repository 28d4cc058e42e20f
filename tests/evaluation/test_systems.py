import pytest

from keyx_spark.errors import UsageError
from keyx_spark.evaluation.systems import list_systems
from keyx_spark.settings.evaluation import EvaluationSettings
from keyx_spark.settings.extraction import ExtractionSettings


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ({}, ["cascade"]),
        ({"predictions": ["a", "a"]}, ["a"]),
        ({"predictions": ["a"], "methods": ["kcore"]}, ["kcore", "a"]),
        ({"thresholds": [0.1, 0.4]}, ["three-way, Th 0.1", "three-way, Th 0.4"]),
        ({"thresholds": [0.1], "cross_validate": True}, ["cascade, 10-fold, Th 0.1"]),
        (
            {"methods": ["supervised", "degext"], "models": ["bundled", "mine"]},
            ["supervised, bundled", "supervised, mine", "degext"],
        ),
        (
            {"methods": ["three-way", "kcore"], "thresholds": [0.2], "word_counts": [5]},
            ["three-way, Th 0.2, 5 words", "kcore, 5 words"],
        ),
        ({"methods": ["cascade", "kcore"], "cross_validate": True}, ["cascade, 10-fold", "kcore"]),
    ],
)
def test_a_setting_varies_only_the_methods_that_it_bears_on(values, names):
    systems = list_systems(EvaluationSettings(**values), ExtractionSettings())
    assert [system.name for system in systems] == names


def test_variants_carry_their_settings():
    values = EvaluationSettings(models=["bundled", "mine"], thresholds=[0.2], word_counts=[7])
    found = [system.settings for system in list_systems(values, ExtractionSettings(max_words=3))]
    assert found == [
        ExtractionSettings(model=model, threshold=0.2, top_words=7, max_words=3)
        for model in (None, "mine")
    ]


@pytest.mark.parametrize("idle", [{"models": ["m"]}, {"thresholds": [0]}, {"cross_validate": True}])
def test_a_setting_without_effect_is_refused(idle):
    with pytest.raises(UsageError, match="no effect on textrank"):
        list_systems(EvaluationSettings(methods=["textrank"], **idle), ExtractionSettings())
