import numpy as np
import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.text.language.lexicon import Lexicon, lexicon_bytes
from keyx_spark.text.language.traits import Trait, word_traits
from keyx_spark.text.language.word_table import Words

# A noun, name, adjective, verb, participle and adverb.
EXAMPLES = {
    "en": "algorithm london beautiful believes taken quickly",
    "fr": "gouvernement sarkozy européenne devrait annoncé rapidement",
    "pt": "governo lisboa económica afirmou anunciado rapidamente",
    "de": "regierung berlin wirtschaftliche glaubt gefunden leider",
}


def likeliest_classes(words, language):
    return list(Trait.NOUN + word_traits(words.split(), language)[:, Trait.NOUN :].argmax(axis=1))


@pytest.mark.parametrize("language", EXAMPLES)
def test_word_classes(language):
    assert likeliest_classes(EXAMPLES[language], language) == list(Trait)[Trait.NOUN :]


def test_invented_words_are_judged_by_their_endings():
    assert likeliest_classes("blorfization blorfable blorfizing blorfingly", "en") == [
        Trait.NOUN,
        Trait.ADJECTIVE,
        Trait.PARTICIPLE,
        Trait.ADVERB,
    ]
    assert likeliest_classes("blorfisation blorfaient", "fr") == [Trait.NOUN, Trait.VERB]


@pytest.mark.parametrize(("language", "word"), [("en", "network"), ("pt", "não"), ("hi", "भारत")])
def test_frequency_is_wordfreqs(language, word):
    listed, unlisted = word_traits([word, "blorfization"], language)[:, Trait.FREQUENCY]
    assert listed / 25 == pytest.approx(wordfreq.zipf_frequency(word, language, "small"), abs=0.03)
    assert unlisted == 1


def test_missing_data_is_zero():
    assert not word_traits(["maji"], "sw").any()
    assert not word_traits(["भारत"], "hi")[:, Trait.NOUN :].any()


def test_the_word_wins_and_then_the_longest_suffix():
    shares = np.arange(4, dtype=np.uint8).repeat(6).reshape(4, 6)
    lexicon = Lexicon.from_bytes(lexicon_bytes(["king"], ["", "ing", "ng"], shares))
    assert lexicon.look_up(Words.of(["king", "x", "making", "song"]))[:, 0].tolist() == [0, 1, 2, 3]


@given(st.lists(st.text()))
def test_every_english_word_has_every_trait(words):
    traits = word_traits(words, "en")
    assert traits.shape == (len(words), len(Trait))
    assert traits.all()
