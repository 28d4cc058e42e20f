from pathlib import Path

import numpy as np
import pytest

from keyx_spark.errors import UsageError
from keyx_spark.settings.extraction import ExtractionSettings


def test_defaults():
    settings = ExtractionSettings()
    assert (settings.method, settings.top_k, settings.top_words) == ("cascade", 10, 25)
    assert (settings.language, settings.model) == ("auto", None)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"topk": 3}, "Unknown setting 'topk'. Did you mean top_k?"),
        ({"zzz": 3}, "Known: .*method"),
        ({"top_k": 0}, "at least 1"),
        ({"top_k": "3"}, "a whole number"),
        ({"top_k": True}, "a whole number"),
        ({"top_k": None}, "a whole number"),
        ({"threshold": 0.6}, "at most 0.5"),
        ({"min_score": float("nan")}, "at least 0"),
        ({"method": "yake"}, "one of cascade, three-way"),
        ({"min_words": 3, "max_words": 2}, "is above max_words"),
        ({"blocked": ["cat", 3]}, "must be text"),
    ],
)
def test_a_wrong_value_is_named(values, message):
    with pytest.raises(UsageError, match=message):
        ExtractionSettings.create(**values)


def test_values_are_taken_as_python_users_give_them():
    settings = ExtractionSettings(
        top_k=np.int64(3), min_score=1, blocked=["cat"], protected=Path("terms.txt")
    )
    assert settings == ExtractionSettings(
        top_k=3, min_score=1.0, blocked=("cat",), protected="terms.txt"
    )


def test_a_group_picks_its_own_values_from_a_shared_config():
    assert ExtractionSettings.pick({"top_k": 3, "master": "local"}) == ExtractionSettings(top_k=3)
