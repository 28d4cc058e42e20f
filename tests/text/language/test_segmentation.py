from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.text.language.segmentation import word_ends


def words(text, language):
    return [text[start:end] for start, end in pairwise([0, *word_ends(text, language)])]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("zh", "卷积|的|算法|和|数据库"),
        ("zh", "半導體|產業|的|發展"),
        ("en", "😀|𠀀| |机器|学习"),
        ("ja", "ディープラーニング|と|自然|言語|処理"),
        ("th", "สาขา|ของ|ปัญญา|ประดิษฐ์"),
        ("km", "ភាសា|និង|វប្បធម៌"),
    ],
)
def test_words(language, expected):
    assert words(expected.replace("|", ""), language) == expected.split("|")


@pytest.mark.parametrize("unit", [["数据库", "的", "算法", "。"], ["สาขา", "ของ", " "]])
def test_a_long_text_is_cut_between_words(unit):
    assert words("".join(unit) * 12_000, "und") == unit * 12_000


@given(
    st.text(st.characters() | st.sampled_from("学习學のアกา\r\n")), st.sampled_from(["zh", "ja"])
)
def test_ends_ascend_to_the_end_of_any_text(text, language):
    ends = np.array([0, *word_ends(text, language)])
    assert (np.diff(ends) > 0).all()
    assert ends[-1] == len(text)
