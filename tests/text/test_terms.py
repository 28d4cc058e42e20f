import unicodedata

import pytest

from keyx_spark.settings.extraction import METHODS
from keyx_spark.text import gap
from tests.support import keys, keywords, phrases, pieces, result

TERMS = [
    *("COVID-19", "SARS-CoV-2", "B2B", "5G", "EU", "AI", "C++", "C#", ".NET", "Node.js", "TCP/IP"),
    *("AT&T", "U.S.", "solar_system", "state-of-the-art", "WHO", "IT", "US", "F#", "R&D", "I/O"),
    *("ASP.NET", "asp.net", "GPT-3.5", "802.11ac", "CO₂", "U.K.-based", "Bose–Einstein", "O'Brien"),
]
CLEAN = (
    'The café\'s "financial workflow" is efficient. A naïve classifier reads the office files.\n'
    "Each financial workflow has a naïve classifier.\n\nMoore's law helps the café."
)


@pytest.mark.parametrize("method", ["cascade", "three-way"])
@pytest.mark.parametrize("term", TERMS)
def test_a_technical_term_survives_whole(term, method):
    text = f"It is about {term} again. With ({term}), they are here. {term} is what we have."
    assert {text: p["count"] for text, p in phrases(text, method=method).items()} == {term: 3}


def test_terms_that_differ_by_a_sign_have_their_own_keys():
    assert len(keys("C++, C#, .NET, net", method="three-way")) == 4


def test_a_keyphrase_may_hold_a_linking_word():
    assert "quality of service" in phrases("Quality of service is all. It is quality of service.")


def test_acronyms_are_not_the_stop_words_that_they_spell():
    found = phrases("The WHO and the IT, who had it. WHO and IT. It is NOT so.", method="three-way")
    assert {text: phrase["count"] for text, phrase in found.items()} == {"WHO": 2, "IT": 2}


@pytest.mark.parametrize("method", METHODS)
def test_bare_numbers_are_no_keyphrases(method):
    row = result("Cats: 2020, 3.5, 1,000, 50%, $7, 2020-01-01, 10:30, ١٢٣. " * 3, method=method)
    assert {found["text"] for found in row["keyphrases"] + row["keywords"]} <= {"Cats"}


@pytest.mark.parametrize(
    "sentence",
    [
        "Dr. Smith met Prof. Jones in St. Louis",
        "Some fruit, e.g. apples, i.e. food, costs 3.5 dollars",
        "See Fig. 3 by J. K. Rowling et al. for the U.S. Army",
    ],
)
def test_abbreviations_and_decimals_end_no_sentence(sentence):
    assert pieces(f"{sentence}. Cats sleep.", end=gap.SENTENCE)[1:] == ["Cats sleep"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "messy",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ"),
        CLEAN.replace("workflow", "work\u00adflow").replace("classi", "clas\u00adsi"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("'", "’").replace(' "', " “").replace('"', "”"),
        "😀👨\u200d👩\u200d👧 " + CLEAN,
    ],
    ids=["CRLF", "BOM", "NFD", "ligatures", "soft hyphens", "no-break", "curly", "emoji"],
)
def test_typography_changes_no_key_and_keeps_offsets(messy, method):
    assert keys(messy, method=method) == keys(CLEAN, method=method) != []
    for text, phrase in phrases(messy, method=method).items():
        assert messy[phrase["start"] : phrase["end"]].split() == text.split()


def test_a_text_in_capitals_gives_the_same_keys():
    text = "It is the solar panel that we want. Who has a solar panel? It is in all of the shops."
    assert keys(text.upper(), method="three-way") == keys(text, method="three-way")
    assert set(keys(text, method="three-way")) & set(keys(text.upper())) >= {"solar panel", "shop"}


@pytest.mark.parametrize("method", ["cascade", "three-way"])
@pytest.mark.parametrize(
    "forms",
    [
        ("Neural Networks", "neural network", "neural-network"),
        ("real-time systems", "real time system", "real_time system"),
        ("GPUs", "GPU", "gpu"),
        ("matrices", "matrix", "Matrix"),
    ],
)
def test_forms_of_a_phrase_are_one_entry_with_one_key(forms, method):
    (together,) = [p for p in phrases(", ".join(forms), method=method).values() if p["count"] == 3][
        :1
    ]
    assert together["text"] in forms
    for form in forms:
        assert together["key"] in keys(form, method=method)


def test_users_see_the_form_of_running_text_with_its_own_capitals():
    text = "BATTERIES AND IPHONES\n\nBatteries are here. We have batteries for the iPhone in Paris."
    assert set(keywords(text)) == {"batteries", "iPhone", "Paris"}
