import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.text.language.folding import fold


@pytest.mark.parametrize(
    ("language", "typed", "folded"),
    [
        ("en", "\ufeffEfﬁ\u00adcient", "efficient"),
        ("en", "don’t", "don't"),
        ("en", "don´t", "don't"),
        ("en", "COVID\u201119", "covid-19"),
        ("en", "ＡＩ", "ai"),
        ("en", "İstanbul", "istanbul"),
        ("fr", unicodedata.normalize("NFD", "ÉNERGIE"), "énergie"),
        ("fr", "e\u200d\u0301té", "été"),
        ("fr", "Œuvre", "oeuvre"),
        ("de", "Straße", "strasse"),
        ("tr", "IŞIK İÇİN", "ışık için"),
        ("tr", "ILIK", "ılık"),
        ("ar", "الطَّاقـــة", "الطاقة"),
        ("he", "שָׁלוֹם", "שלום"),
        ("fa", "مي\u200cشود", "میشود"),
        ("ru", "Ёлка", "елка"),
        ("hi", "क्\u200dषेत्र", "क्षेत्र"),
    ],
)
def test_spellings_fold_together(language, typed, folded):
    assert fold(typed, language) == folded


def test_greek_capitals_have_no_accents():
    assert fold("ΛΟΓΟΣ", "el") == fold("λόγος", "el")


@given(st.text(st.characters(max_codepoint=0x52F, categories=["L"])))
def test_case_and_unicode_form_do_not_matter(word):
    variants = [word.upper(), word.lower(), unicodedata.normalize("NFD", word)]
    assert [fold(variant, "en") for variant in variants] == [fold(word, "en")] * 3


@given(
    st.lists(st.text(st.characters(exclude_characters="\0")), min_size=1),
    st.sampled_from(["en", "tr", "ar"]),
)
def test_joined_words_fold_as_they_do_alone(words, language):
    assert fold("\0".join(words), language).split("\0") == [fold(w, language) for w in words]
