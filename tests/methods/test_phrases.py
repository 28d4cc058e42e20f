from collections import Counter

import pytest

from keyx_spark.methods.phrases.acronyms import merge_acronyms
from keyx_spark.methods.phrases.candidates import MOST_CANDIDATES, group_candidates
from keyx_spark.methods.phrases.occurrences import list_occurrences
from keyx_spark.settings.extraction import ExtractionSettings
from tests.graph.examples import DOCUMENTS, random_document
from tests.support import phrases, read


def candidates(text, **settings):
    """Each candidate's count, by its text."""
    batch = read([text])
    tokens = batch.documents.tokens
    occurrences = list_occurrences(batch, tokens["role"], ExtractionSettings(**settings))
    merge_acronyms(batch, occurrences)
    rows = group_candidates(batch.documents, occurrences).rows
    starts, ends = tokens["start"][rows["token"]], tokens["end"][rows["token"] + rows["length"] - 1]
    return {text[a:b]: count for a, b, count in zip(starts, ends, rows["count"], strict=True)}


def as_runs(sentences):
    return ", ".join(map(" ".join, sentences))


@pytest.mark.parametrize(("least", "most"), [(1, 5), (2, 3), (4, 12)])
def test_candidates_are_the_n_grams_within_a_phrase(least, most):
    expected = Counter(
        " ".join(run[i : i + n])
        for run in DOCUMENTS[4]
        for n in range(least, most + 1)
        for i in range(len(run) - n + 1)
    )
    assert candidates(as_runs(DOCUMENTS[4]), min_words=least, max_words=most) == expected


def test_only_linking_words_stand_inside_and_numbers_never_alone():
    assert set(candidates("The quality of service is Windows 11.")) == {
        *("quality", "quality of service", "service", "Windows", "Windows 11")
    }


@pytest.mark.parametrize(
    "definition",
    ["A support vector machine (SVM) learns.", "An SVM (support vector machine) learns."],
)
def test_an_acronym_counts_under_its_expansion(definition):
    found = candidates(f"SVMs are old. {definition} We use an SVM.")
    assert found["support vector machine"] == 4
    assert not {"SVM", "SVMs"} & set(found)


def test_a_bracket_that_abbreviates_nothing_is_kept_apart():
    assert candidates("The central bank (USA) acts.")["USA"] == 1


def test_a_long_document_keeps_a_recurring_phrase_from_its_end():
    filler = as_runs(random_document(0, 4000, 700))
    found = candidates(filler + ". A quantum annealer." * 20)
    assert found["quantum annealer"] == 20
    assert len(found) < 2 * MOST_CANDIDATES


def test_adjacent_chosen_words_form_one_phrase_without_its_parts():
    found = phrases("Solar power is cheap. We like solar power.", method="three-way")
    assert list(found) == ["solar power", "cheap"]
    assert found["solar power"]["count"] == 2


def test_a_run_above_the_most_words_gives_its_parts():
    found = phrases("deep neural network", method="three-way", max_words=2)
    assert {"deep neural", "neural network"} <= set(found)
