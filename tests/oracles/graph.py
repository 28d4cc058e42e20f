"""Both papers' quantities in plain Python and networkx, for tests and benchmarks to compare with.

Paper 1 is Duari and Bhatnagar's supervised extractor, and paper 2 is Chen, Miao and Zhang's
three-way decision. A document is a list of sentences, and a sentence a list of content words.
"""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import chain, combinations, pairwise

import networkx as nx

DAMPING = 0.85


def positions(sentences):
    """Each word's positions, counted from 1. The words are in order of first occurrence."""
    found = defaultdict(list)
    for position, word in enumerate(chain.from_iterable(sentences), 1):
        found[word].append(position)
    return dict(found)


def position_weights(sentences):
    """Paper 2, eq. 5."""
    return {word: sum(1 / p for p in places) for word, places in positions(sentences).items()}


def sigma_index(sentences):
    """Paper 1, eq. 1; 0 for a word that occurs once. Fractions keep ties exact."""
    length = sum(map(len, sentences))

    def sigma(places):
        n = len(places)
        if n < 2:
            return 0.0
        mean = Fraction(length + 1, n + 1)
        scatter = sum((b - a - mean) ** 2 for a, b in pairwise([0, *places, length + 1]))
        return math.sqrt(scatter / (n - 1) / mean**2)

    return {word: sigma(places) for word, places in positions(sentences).items()}


def sigma_candidates(sentences):
    """Paper 1, section 4.1: the top 33% by σ, or every word below 100 distinct ones."""
    sigma = sigma_index(sentences)
    if len(sigma) < 100:
        return list(sigma)
    kept = set(_best_first(sigma, sigma)[: math.ceil(len(sigma) * Fraction(33, 100))])
    return [word for word in sigma if word in kept]


def sentence_graph(sentences, words):
    """Paper 1, section 4.2: an edge weighs the pairs of consecutive sentences with both words."""
    graph = nx.Graph()
    graph.add_nodes_from(words)
    windows = [one + other for one, other in pairwise(sentences)] or sentences
    for window in windows:
        for one, other in combinations(sorted({word for word in window if word in graph}), 2):
            weight = graph.get_edge_data(one, other, {"weight": 0})["weight"]
            graph.add_edge(one, other, weight=weight + 1)
    return graph


def without_isolated(graph):
    """Paper 1 ignores isolated nodes. A graph without any edge keeps them, to give some result."""
    kept = graph.copy()
    if graph.number_of_edges():
        kept.remove_nodes_from(list(nx.isolates(graph)))
    return kept


def node_features(graph, position_weight):
    """Paper 1, sections 5.1 to 5.6, as {feature: {node: value}}. Iterated ones sum to 1."""
    precision = {"max_iter": 100_000, "tol": 1e-12, "weight": "weight"}
    prestige = nx.eigenvector_centrality(graph, **precision) if graph else {}
    total = sum(prestige.values())
    bias = {node: position_weight[node] for node in graph}
    return {
        "strength": dict(graph.degree(weight="weight")),
        "eigenvector": {node: value / total for node, value in prestige.items()},
        "pagerank": nx.pagerank(graph, DAMPING, **precision),
        "positionrank": nx.pagerank(graph, DAMPING, personalization=bias, **precision),
        "coreness": nx.core_number(graph),
        "clustering": nx.clustering(graph),
    }


def range_normalised(values):
    """Paper 1, section 6; 1 where all values are equal."""
    low, high = min(values.values(), default=0), max(values.values(), default=0)
    if math.isclose(low, high, rel_tol=1e-7):
        return dict.fromkeys(values, 1.0)
    return {node: (value - low) / (high - low) for node, value in values.items()}


def keyword_features(sentences):
    """Paper 1 up to its classifier: {candidate: its six normalised features}."""
    graph = without_isolated(sentence_graph(sentences, sigma_candidates(sentences)))
    features = node_features(graph, position_weights(sentences))
    columns = [range_normalised(values) for values in features.values()]
    return {word: [column[word] for column in columns] for word in graph}


def truss_levels(graph):
    """Paper 2, eq. 1; 0 for an isolated node."""
    levels, k, truss = dict.fromkeys(graph, 0), 2, graph
    while (truss := nx.k_truss(truss, k)).number_of_edges():
        levels.update(dict.fromkeys(truss, k))
        k += 1
    return levels


def semantic_strength(graph, levels):
    """Paper 2, eq. 2."""
    return {
        node: sum(edge["weight"] * levels[other] for other, edge in graph[node].items())
        for node in graph
    }


def semantic_connectivity(graph, levels):
    """Paper 2, eq. 3."""
    highest = max([1, *levels.values()])
    return {
        node: Fraction(len({levels[other] for other in graph[node]}), highest) for node in graph
    }


def graph_attributes(graph):
    """Paper 2, eq. 4."""
    levels = truss_levels(graph)
    strength, connectivity = semantic_strength(graph, levels), semantic_connectivity(graph, levels)
    return {node: levels[node] * strength[node] * connectivity[node] for node in graph}


def divide(graph_based, threshold):
    """Algorithm 1: the positive, boundary and negative words. Th × n is rounded down."""
    ranked = _best_first(graph_based, graph_based)
    decided = math.floor(Fraction(str(threshold)) * len(ranked))
    negative_from = len(ranked) - decided
    return ranked[:decided], ranked[decided:negative_from], ranked[negative_from:]


def decide(graph_based, position_based, threshold, k):
    """Algorithm 2: the k chosen words, by region and within it by ga × nga."""
    combined = {word: value * position_based[word] for word, value in graph_based.items()}
    positive, boundary, negative = (
        _best_first(region, combined) for region in divide(graph_based, threshold)
    )
    if len(positive) >= k:
        return positive[:k]
    if len(positive) + len(boundary) <= k:
        return positive + boundary + negative[: k - len(positive) - len(boundary)]
    return positive + boundary[: k - len(positive)]


def three_way_keywords(sentences, threshold, k, all_words=None):
    """Paper 2 from the words to the keywords. Positions count `all_words`, with the stop words."""
    weights = position_weights(sentences if all_words is None else [all_words])
    graph = sentence_graph(sentences, positions(sentences))
    return decide(graph_attributes(graph), weights, threshold, k)


def _best_first(words, values):
    """By falling value; equal words keep the order that they have in `values`."""
    wanted = set(words)
    return sorted((word for word in values if word in wanted), key=lambda word: -values[word])
