import numpy as np
import pytest

from keyx_spark.graph.cooccurrence import LONGEST_SENTENCE, sentence_graphs
from keyx_spark.graph.graphs import most_frequent
from tests.graph.examples import DOCUMENTS, WORDS, as_batch, as_text
from tests.oracles import graph as plain
from tests.support import read


def edges(graphs):
    count = graphs.edge_first[-1]
    nodes = np.repeat(np.arange(graphs.first[-1]), graphs.degree)
    return np.column_stack([nodes, graphs.neighbour[:count], graphs.weight[:count]]).tolist()


def plain_edges(documents, step=1):
    graphs = []
    for document in documents:
        number = {word: i for i, word in enumerate(list(plain.positions(document))[::step])}
        numbered = [[number.get(word) for word in sentence] for sentence in document]
        graphs.append(plain.sentence_graph(numbered, number.values()))
    return edges(as_batch(graphs))


def test_three_sentences_solved_by_hand():
    graphs = sentence_graphs(read(["Cat and dog. Dog, dog, fish. Bird."]), np.ones(4, bool))
    upward = [edge for edge in edges(graphs) if edge[0] < edge[1]]
    assert upward == [[0, 1, 1], [0, 2, 1], [1, 2, 2], [1, 3, 1], [2, 3, 1]]


@pytest.mark.parametrize("step", [1, 3])
def test_graphs_of_all_or_some_words_agree_with_the_plain_version(step):
    documents = [[], *DOCUMENTS, []]
    batch = read([as_text(document) for document in documents])
    chosen = np.concatenate([np.arange(size) % step == 0 for size in np.diff(batch.terms.first)])
    assert edges(sentence_graphs(batch, chosen)) == plain_edges(documents, step)


def test_text_without_punctuation_is_cut_into_sentences():
    words = WORDS[:300]
    cut = [words[i : i + LONGEST_SENTENCE] for i in range(0, 300, LONGEST_SENTENCE)]
    assert edges(sentence_graphs(read([" ".join(words)]), np.ones(300, bool))) == plain_edges([cut])


def test_a_bounded_graph_keeps_the_most_frequent_words_and_then_the_earliest():
    terms = read(["cat dog fish bird bird", "cat"]).terms
    assert most_frequent(terms, np.ones(5, bool), 2).tolist() == [True, False, False, True, True]
