import pytest

from keyx_spark.settings.extraction import METHODS
from tests.support import keys, keywords, phrases, result

TEXT = (
    "The restaurant manager is in the restaurant. Restaurants have a restaurant manager. "
    "A restaurant manager has a wine list, and the wine list is in the kitchen."
)
NLP = "It is natural language processing (NLP). NLP is here, and NLP is there."

every_method = pytest.mark.parametrize("method", METHODS)
# These return every phrase of a short text; the others keep a share of its words.
full_methods = pytest.mark.parametrize("method", ["cascade", "three-way"])


def found_words(text, **settings):
    row = result(text, **settings)
    return {
        w for found in row["keyphrases"] + row["keywords"] for w in found["text"].lower().split()
    }


@every_method
def test_extra_stop_words_match_in_any_case_and_inflection(method):
    found = found_words(TEXT, method=method, extra_stop_words=("RESTAURANTS",))
    assert found
    assert not found & {"restaurant", "restaurants", "the"}


def test_replacement_stop_words_free_the_built_in_ones():
    found = found_words(TEXT, stop_words=("wines",))
    assert "the" in found
    assert "wine" not in found


@every_method
def test_a_blocked_phrase_is_neither_keyphrase_nor_keyword(method):
    settings = {"method": method, "blocked": ("Restaurants", "WINE-LISTS")}
    assert not {"restaur", "wine list"} & set(keys(TEXT, **settings))
    assert "restaurant" not in keywords(TEXT, **settings)


@full_methods
def test_blocking_a_word_keeps_longer_phrases(method):
    assert "restaurant manager" in phrases(TEXT, method=method, blocked=("restaurant",))


@every_method
def test_lists_that_match_nothing_change_nothing(method):
    lists = {"blocked": ("zebra",), "protected": ("polar bear",), "synonyms": ("cat, feline",)}
    assert result(TEXT, method=method, **lists) == result(TEXT, method=method)


@full_methods
def test_a_blocked_acronym_does_not_return(method):
    found = phrases(NLP, method=method, blocked=("nlp",))
    assert "NLP" not in found
    assert found["natural language processing"]["count"] == 1


@full_methods
@pytest.mark.parametrize(
    ("entry", "written"),
    [
        ("bank of america", "Bank of America"),
        ("The Who", "The Who"),
        ("to be or not to be", "To Be or Not to Be"),
        ("over-the-counter drug", "over the counter drugs"),
        ("Procter & Gamble", "Procter & Gamble"),
        ("Washington, D.C.", "Washington, D.C."),
        ("Yahoo! Finance", "Yahoo! Finance"),
        ("St Louis", "St. Louis"),
        ("Moore's law", "Moore’s Law"),
        ("Python (language)", "Python (language)"),
        ("1984", "1984"),
        ("R", "R"),
    ],
)
def test_a_protected_term_is_never_split(entry, written, method):
    text = f"It is {written} again, as {written} was."
    found = phrases(text, method=method, protected=(entry,))
    assert {text: phrase["count"] for text, phrase in found.items()} == {written: 2}
    assert keywords(text, method=method, protected=(entry,)) == [written]


def test_a_protected_term_matches_over_a_wrap_but_not_over_punctuation():
    text = "A machine\nlearning. A machine; learning. A machine. Learning, a machine (learning)."
    found = phrases(text, method="three-way", protected=("machine learning",))
    assert found["machine learning"]["count"] == 1


def test_protecting_a_term_keeps_its_key():
    for language, text in [
        ("en", "neural networks"),
        ("zh", "机器学习"),
        ("fr", "pommes de terre"),
    ]:
        assert keys(text, language, protected=(text,))[0] in keys(text, language)


@pytest.mark.parametrize("name", ["protected", "vocabulary"])
def test_an_acronym_on_a_list_does_not_match_the_stop_word(name):
    found = phrases("We have IT, and it is what it is.", **{name: ("IT",)})
    assert {text: phrase["count"] for text, phrase in found.items()} == {"IT": 1}


def test_a_protected_term_can_be_blocked():
    lists = {"protected": ("Procter & Gamble",), "blocked": ("procter & gamble",)}
    assert list(phrases("Procter & Gamble has soap.", **lists)) == ["soap"]


@full_methods
@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("car, automobile, motor vehicle", "Automobiles, a car and the motor vehicles."),
        ("P&G, Procter & Gamble", "It is P&G, or Procter & Gamble, or PROCTER & GAMBLE."),
        ("OTC, over the counter", "It is OTC, or over the counter, or over-the-counter."),
        ("ML, machine learning", "It is machine learning (ML), and ML."),
    ],
)
def test_synonyms_are_one_entry_with_the_key_of_the_first(line, text, method):
    found = result(text, method=method, synonyms=(line,))["keyphrases"]
    (key,) = keys(line.split(",")[0], method=method)
    assert [phrase["count"] for phrase in found if phrase["key"] == key] == [3]


def test_a_synonym_wins_over_the_expansion_in_the_document():
    assert phrases(NLP, synonyms=("text mining, NLP",))["NLP"]["key"] == keys("text-mining")[0]


@full_methods
def test_synonyms_give_one_keyword(method):
    assert (
        len(keywords("A car is an automobile.", method=method, synonyms=("car, automobile",))) == 1
    )


def test_blocking_or_allowing_one_wording_covers_its_synonyms():
    text, synonyms = "An automobile has wheels.", ("car, automobile, auto",)
    assert list(phrases(text, synonyms=synonyms, blocked=("auto",))) == ["wheels"]
    assert list(phrases(text, synonyms=synonyms, vocabulary=("auto",))) == ["automobile"]


@every_method
def test_a_vocabulary_restricts_keyphrases_and_keywords(method):
    settings = {"method": method, "vocabulary": ("Restaurant Managers", "kitchens", "zebra")}
    assert (
        {"restaurant manager"}
        <= set(phrases(TEXT, **settings))
        <= {"restaurant manager", "kitchen"}
    )
    assert set(keywords(TEXT, **settings)) <= {"kitchen"}


@full_methods
@pytest.mark.parametrize(
    "entry",
    [
        "Gone with the Wind",
        "The Lord of the Rings",
        "diabetes mellitus, type 2",
        "research & development",
        "United Nations Convention on the Elimination of All Forms of Discrimination against Women "
        "in Public Life",
    ],
)
def test_a_vocabulary_entry_may_be_long_or_hold_stop_words_and_signs(entry, method):
    assert list(phrases(f"We read {entry} today.", method=method, vocabulary=(entry,))) == [entry]


def test_a_vocabulary_of_several_parts(monkeypatch):
    monkeypatch.setattr("keyx_spark.text.controls._ENTRIES_AT_A_TIME", 100)
    entries = ("kitchen", *(f"term{i} code" for i in range(500)), "wine lists")
    assert set(phrases(TEXT, vocabulary=entries)) == {"kitchen", "wine list"}


@every_method
@pytest.mark.parametrize(("least", "most"), [(1, 1), (2, 2), (2, 4)])
def test_least_and_most_words(method, least, most):
    found = phrases(TEXT, method=method, min_words=least, max_words=most)
    assert found
    assert all(least <= len(text.split()) <= most for text in found)


def test_the_words_of_a_protected_term_count():
    protected = {"protected": ("wine list",), "method": "three-way"}
    assert "wine list" in phrases(TEXT, min_words=2, **protected)
    assert not {"wine list", "wine", "list"} & set(phrases(TEXT, max_words=1, **protected))


@every_method
def test_a_least_score_cuts_the_list(method):
    every = result(TEXT, method=method)["keyphrases"]
    least = every[len(every) // 2]["score"]
    found = result(TEXT, method=method, min_score=least)["keyphrases"]
    assert found == [phrase for phrase in every if phrase["score"] >= least]
