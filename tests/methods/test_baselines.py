"""Each baseline against its definition, written out with networkx."""

import math
from collections import Counter
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyx_spark import Extractor

BASELINES = ("textrank", "positionrank", "degext", "kcore")
NOUNS = ["graph", "kernel", "matrix", "vector", "theorem", "algorithm", "entropy", "tensor"]
VERBS, STOP_WORDS = ["describes", "improves"], ["the", "and"]
EXTRACTORS = {method: Extractor(method=method, language="en") for method in BASELINES}

sentence = st.lists(st.sampled_from(NOUNS + VERBS + STOP_WORDS), max_size=12)
document = st.lists(
    sentence.map(lambda words: [*words, NOUNS[len(words) % 8]]), min_size=1, max_size=5
)
batches = st.lists(document, min_size=1, max_size=3)
quickly = settings(max_examples=25)


def results(method, batch):
    """Each document's sentences, words and keywords."""
    texts = ["".join(" ".join(words).capitalize() + ". " for words in each) for each in batch]
    for sentences, row in zip(batch, EXTRACTORS[method].extract(texts).to_pylist(), strict=True):
        assert row["status"] == "ok"
        found = {keyword["text"].lower(): keyword["score"] for keyword in row["keywords"]}
        assert list(found.values()) == pytest.approx(sorted(found.values(), reverse=True))
        yield sentences, [word for words in sentences for word in words], found


def window_graph(words, window):
    graph = nx.Graph()
    graph.add_nodes_from(word for word in words if word in NOUNS)
    for at, one in enumerate(words):
        for other in words[at + 1 : at + window]:
            if one != other and one in graph and other in graph:
                weight = graph.get_edge_data(one, other, {"weight": 0})["weight"]
                graph.add_edge(one, other, weight=weight + 1)
    return graph


def shares(values):
    best = max(values.values())
    return {word: value / best if best else 1 for word, value in values.items()}


@quickly
@given(batches)
def test_textrank_keeps_the_top_third_by_pagerank(batch):
    for _, words, found in results("textrank", batch):
        ranks = shares(nx.pagerank(window_graph(words, 2), weight=None, tol=1e-10, max_iter=999))
        assert found == pytest.approx({word: ranks[word] for word in found}, abs=1e-5)
        top = sorted(ranks.values(), reverse=True)[: math.ceil(len(ranks) / 3)]
        assert list(found.values()) == pytest.approx(top, abs=1e-5)


@quickly
@given(batches)
def test_positionrank_is_pagerank_biased_by_position(batch):
    for _, words, found in results("positionrank", batch):
        bias = Counter()
        for position, word in enumerate(words, 1):
            bias[word] += 1 / position
        graph = window_graph(words, 10)
        ranks = nx.pagerank(graph, personalization=bias, tol=1e-10, max_iter=999)
        assert found == pytest.approx(shares(ranks), abs=1e-5)


@quickly
@given(batches)
def test_degext_is_degree_on_the_directed_graph_of_each_sentence(batch):
    for sentences, _, found in results("degext", batch):
        graph = nx.DiGraph()
        for words in sentences:
            content = [word for word in words if word not in STOP_WORDS]
            graph.add_nodes_from(content)
            graph.add_edges_from(pair for pair in pairwise(content) if pair[0] != pair[1])
        assert found == pytest.approx(shares(dict(graph.degree)), abs=1e-5)


@quickly
@given(batches)
def test_kcore_keeps_the_weighted_main_core(batch):
    for _, words, found in results("kcore", batch):
        graph, k = window_graph([word for word in words if word in NOUNS], 4), 0
        while graph:
            main, k = set(graph), k + 1
            while weak := [node for node, degree in graph.degree(weight="weight") if degree < k]:
                graph.remove_nodes_from(weak)
        assert set(found) == main


def test_positionrank_sums_the_words_of_phrases_of_up_to_three():
    text = "The graph kernel improves the tensor. It describes the matrix vector theorem entropy."
    (row,) = EXTRACTORS["positionrank"].extract([text]).to_pylist()
    words = {keyword["text"]: keyword["score"] for keyword in row["keywords"]}
    expected = shares({"graph kernel": words["graph"] + words["kernel"], "tensor": words["tensor"]})
    assert {each["text"]: each["score"] for each in row["keyphrases"]} == pytest.approx(expected)


@pytest.mark.parametrize("method", BASELINES)
def test_odd_documents_get_a_result_alone_and_in_a_batch(method):
    texts = ["", "the and", "improves", "graph", "graph graph graph", "नमस्ते दुनिया"]
    together = EXTRACTORS[method].extract(texts).to_pylist()
    assert together == [EXTRACTORS[method].extract([text]).to_pylist()[0] for text in texts]
    assert [row["status"] for row in together] == ["empty", *["ok"] * 5]
    assert [bool(row["keyphrases"]) for row in together] == [False, False, *[True] * 4]
    assert {phrase["region"] for row in together for phrase in row["keyphrases"]} == {None}
