import pytest
import Stemmer
import stopwordsiso
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.text.language.folding import fold
from keyx_spark.text.language.profile import language_profile

# language: (function words, content words that the libraries' lists hold)
WORDS = {
    "en": ("the of don't however", "computer information system web text index mine research"),
    "fr": ("le l' qu' être déjà", "état valeur force droite personnes"),
    "de": ("der daß über", "Zeit Menschen Recht Ordnung Gott"),
    "es": ("el según", "trabajo estados empleo tiempo valor"),
    "pt": ("não pelo", "sistema trabalho estado conselho São"),
    "it": ("dell' perché", "città mondo consiglio"),
    "ru": ("ещё который", "Россия война вода машина деньги"),
    "ms": ("yang untuk", "malaysia air negara"),
    "hi": ("का नहीं", "घर"),
    "as": ("আৰু", "সৌৰজগত"),
    "zh": ("的 我們", "大 本地"),
}
PLURALS = {
    "en": "network:networks child:children matrix:matrices analysis:analyses criterion:criteria "
    "index:indices woman:women bias:biases virus:viruses bus:buses study:studies api:apis",
    "fr": "réseau:réseaux journal:journaux travail:travaux conflit:conflits loi:lois jeu:jeux",
    "pt": "eleição:eleições jovem:jovens animal:animais papel:papéis ano:anos país:países",
    "es": "luz:luces ciudad:ciudades año:años país:países imagen:imágenes región:regiones",
    "de": "Haus:Häuser Auto:Autos Problem:Probleme Firma:Firmen Netzwerk:Netzwerke",
    "ko": "학습:학습은 국가:국가가 결과:결과를 전문가:전문가들에게는 학교:학교에서 AI:AI의",
}


@pytest.mark.parametrize("language", WORDS)
def test_stop_words_hold_function_words_and_no_content_words(language):
    function_words, content_words = (set(fold(w, language).split()) for w in WORDS[language])
    stop_words = language_profile(language).stop_words
    assert function_words <= stop_words
    assert not content_words & stop_words


def test_every_profile_is_folded_and_consistent():
    assert len(stopwordsiso.langs()) > 50
    for language in stopwordsiso.langs():
        profile = language_profile(language)
        assert len(profile.stop_words) > 20, language
        assert profile.linking_words | profile.emphasis_words <= profile.stop_words
        entries = "\0".join(profile.stop_words | profile.abbreviations | profile.elisions)
        assert fold(entries, language) == entries, language


def test_acronyms_are_not_emphasis():
    english = language_profile("en")
    assert {"not", "and", "the", "or"} <= english.emphasis_words
    assert {"who", "it", "us"} <= english.stop_words - english.emphasis_words


def test_linking_words_are_guessed_from_frequency():
    assert {"ja", "on"} <= language_profile("fi").linking_words


@pytest.mark.parametrize("language", PLURALS)
def test_singular_and_plural_share_a_stem(language):
    pairs = [pair.split(":") for pair in fold(PLURALS[language], language).split()]
    stem = language_profile(language).stem
    singulars, plurals = (stem(list(words)) for words in zip(*pairs, strict=True))
    assert plurals == singulars
    assert len(set(singulars)) == len(pairs)


@pytest.mark.parametrize(
    ("language", "name", "word"),
    [("hi", "hindi", "लड़कियों"), ("no", "norwegian", "bilene"), ("pl", "polish", "domami")],
)
def test_other_languages_use_snowball(language, name, word):
    assert (
        language_profile(language).stem([word]) == [Stemmer.Stemmer(name).stemWord(word)] != [word]
    )


@pytest.mark.parametrize("language", ["und", "haw"])
def test_an_unknown_language_has_an_empty_profile(language):
    profile = language_profile(language)
    assert not profile.stop_words | profile.linking_words | profile.elisions
    assert profile.stem(["words"]) == ["words"]


@given(
    st.lists(st.text("aeiosnrzãõéáx", max_size=6) | st.text(st.characters(categories=["L"]))),
    st.sampled_from(list(PLURALS)),
)
def test_a_stem_does_not_depend_on_the_other_words(words, language):
    stem = language_profile(language).stem
    assert stem(words) == [stem([word])[0] for word in words]
