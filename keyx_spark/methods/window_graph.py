"""What the baselines share: a graph of the words that occur within a window of one another."""

from typing import NamedTuple

import numpy as np

from keyx_spark import ragged
from keyx_spark.graph.graphs import Graphs, most_frequent
from keyx_spark.kernels import Array
from keyx_spark.ragged import Ranking
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.text.reader import Batch

# The share of a word's uses, by the lexicon, that must be as a noun, a name or an adjective.
_NOMINAL_SHARE = 0.25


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
    """By the tagger if it is set, or else by how the lexicon has each word used.

    A language without a lexicon, or a document without such a word, keeps all content words.
    """
    terms, tokens, words = batch.terms, batch.documents.tokens, batch.documents.words
    if settings.candidates == "nouns-adjectives":  # the reader has dropped the other words
        return Nodes.of(batch, np.ones(len(terms.rows), bool))
    content = tokens[tokens["term"] >= 0]
    nominal = sum(words[name][content["word"]] / 255 for name in ("noun", "name", "adjective"))
    shares = np.maximum(nominal, content["protected"] > 0)
    chosen = (
        np.bincount(content["term"], shares, len(terms.rows))
        >= _NOMINAL_SHARE * terms.rows["count"]
    )
    has_any = ragged.reduce_lists(np.logical_or, chosen, terms.first)
    return Nodes.of(batch, chosen | ~ragged.spread(has_any, terms.first))
