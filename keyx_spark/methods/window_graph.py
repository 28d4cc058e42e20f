"""What the baselines share: a graph of the words that occur within a window of one another."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.graphs import Graphs, most_frequent
from keyx_spark.kernels import Array
from keyx_spark.ragged import Ranking
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.text.reader import Batch
from keyx_spark.text.word_classes import nominal_terms


class Nodes(NamedTuple):
    """The terms that are nodes, and their occurrences in the order of the text."""

    first: Array
    term: Array
    token: Array  # of each occurrence
    node: Array  # of each occurrence

    @classmethod
    def of(cls, batch: Batch, chosen: Array) -> "Nodes":
        chosen = most_frequent(batch.terms, chosen)
        token_term = batch.documents.tokens["term"]
        token = np.flatnonzero(np.append(chosen, False)[token_term])
        first = ragged.kept_first(batch.terms.first, chosen)
        return cls(first, np.flatnonzero(chosen), token, (chosen.cumsum() - 1)[token_term[token]])

    def graphs(self, position: Array, window: int) -> Graphs:
        """An edge weighs how often its words are under `window` apart, by a rising position.

        Costs occurrences × window, and a sort of the pairs.
        """
        position = position + window * ragged.owners(self.first)[self.node]
        one, other = [], []
        for step in range(1, window):
            near = np.flatnonzero(position[step:] - position[:-step] < window)
            one.append(self.node[near])
            other.append(self.node[near + step])
        ends = np.concatenate(one), np.concatenate(other)
        return Graphs.from_edges(self.first, *ends, np.ones(len(ends[0]), np.float32))

    def ranked(self, values: Array) -> Ranking:
        """The terms by their nodes' values. Of equals, the earlier word comes first."""
        ranking = ragged.rank(self.first, ragged.share_of_best(values, self.first))
        return ranking._replace(row=self.term[ranking.row])


def nouns_and_adjectives(batch: Batch, settings: ExtractionSettings) -> Nodes:
    """By the lexicon, unless the tagger has already left only those."""
    is_tagged = settings.candidates == "nouns-adjectives"
    return Nodes.of(batch, nominal_terms(batch) | is_tagged)


def position_weights(batch: Batch) -> Array:
    """PositionRank's weight of each term: Σ 1 / position, where stop words have positions too."""
    term = batch.documents.tokens["term"]
    position = ragged.places(batch.documents.first)[term >= 0] + 1
    return np.bincount(term[term >= 0], 1 / position, len(batch.terms.rows)).astype(np.float64)
