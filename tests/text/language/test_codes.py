import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.text.language.codes import language_code

CODES = {
    "en": ["en", "EN", "en-US", " en ", "eng", "English", "en_GB.UTF-8", "\ufeffen"],
    "pt": ["pt_BR", "por", "Portuguese (Brazil)"],
    "fr": ["fre", "fra", "FRENCH"],
    "zh": ["zh-Hant-TW", "chi", "cmn", "Chinese"],
    "no": ["no", "nb", "nn", "nob"],
    "he": ["he", "iw", "Hebrew"],
    "tl": ["tl", "fil"],
    "ceb": ["ceb", "Cebuano"],
    None: [None, "", " ", "auto", "und", "Unknown", "nan", "xx", "123", "../en", "gibberish" * 99],
}


@pytest.mark.parametrize("code", CODES)
def test_tags_give_their_code(code):
    assert {tag: language_code(tag) for tag in CODES[code]} == dict.fromkeys(CODES[code], code)


@given(st.text() | st.text("abcdefgnorst-_", max_size=5))
def test_a_code_is_its_own_code(tag):
    code = language_code(tag)
    assert language_code(code) == code
