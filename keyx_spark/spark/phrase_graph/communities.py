"""Communities of documents that share terms, by modularity (Newman and Girvan, 2004).

The edge between documents i and j weighs x_i · x_j, where x are unit rows of a sparse matrix.
That graph is dense and is never built: a document's weight to a community is its product with
the sum of the community's rows. Labels are 0, 1, ... or NONE.
"""

import numpy as np
from scipy import sparse

NONE = -1
LARGEST_SHARE = 0.6

_SEEDS = 256
_ROUNDS = 6
_SWEEPS = 20
# Small graphs are cheap, and their best partition is harder to find.
_RESTART_BUDGET = 8_000
_MOST_RESTARTS = 12


def membership(labels: np.ndarray) -> sparse.csr_array:
    """Communities × documents, 1 where a document belongs."""
    members = np.flatnonzero(labels != NONE)
    shape = (labels.max(initial=NONE) + 1, len(labels))
    return sparse.csr_array((np.ones(len(members)), (labels[members], members)), shape=shape)


def find_communities(
    vectors: sparse.csr_array, resolution: float, count: int | None = None
) -> np.ndarray:
    """Each row's community: `count` of them if the graph allows, or as many as it shows.

    A community with over LARGEST_SHARE of the documents is replaced by its own communities.
    """
    graph = Similarities(vectors, resolution)
    labels = graph.partition()
    whole = np.zeros(len(labels), bool)  # members of communities that have no parts
    while (sizes := np.bincount(labels[(labels != NONE) & ~whole])).any():
        too_few = count is not None and labels.max() + 1 < count
        if not too_few and sizes.max() <= LARGEST_SHARE * np.count_nonzero(labels != NONE):
            break
        members = np.flatnonzero(labels == sizes.argmax())
        parts = Similarities(vectors[members], resolution).partition()
        if parts.max() < 1:
            whole[members] = True
        else:
            labels[members] = np.where(parts == NONE, NONE, labels.max() + 1 + parts)
            labels = _renumbered(labels)
    return labels if count is None else graph.merge(labels, count)


class Similarities:
    """The graph, with modularity's matrix B_ij = x_i · x_j − resolution k_i k_j / Σk for i ≠ j."""

    def __init__(self, vectors: sparse.csr_array, resolution: float) -> None:
        self._vectors = vectors
        self._loops = vectors.multiply(vectors).sum(axis=1)
        degrees = vectors @ vectors.sum(axis=0) - self._loops
        self._degrees = np.where(degrees > 1e-9, degrees, 0)
        self._chance = resolution / max(self._degrees.sum(), 1e-9)

    def gains(self, labels: np.ndarray) -> np.ndarray:
        """Documents × communities: Σ B_ij over the members j. Costs nonzeros × communities."""
        members = membership(labels)
        gains = self._vectors @ (members @ self._vectors).T.toarray(order="C")
        gains -= np.outer(self._chance * self._degrees, members @ self._degrees)
        rows = np.flatnonzero(labels != NONE)
        gains[rows, labels[rows]] -= (self._loops - self._chance * self._degrees**2)[rows]
        return gains

    def between(self, labels: np.ndarray) -> np.ndarray:
        """Communities × communities: Σ B_ij. Its trace is modularity, times Σk."""
        return membership(labels) @ self.gains(labels)

    def partition(self) -> np.ndarray:
        """The best of several seeded searches. A lone document is no community."""
        if not self._degrees.any():
            return np.full(len(self._degrees), NONE)
        random = np.random.default_rng(0)
        restarts = np.clip(_RESTART_BUDGET // len(self._degrees), 1, _MOST_RESTARTS)
        searches = (self._search(random) for _ in range(restarts))
        labels = max(searches, key=lambda labels: self.between(labels).trace())
        sizes = np.bincount(labels + 1)[labels + 1]
        return _renumbered(np.where(sizes > max(1, len(labels) // 2000), labels, NONE))

    def merge(self, labels: np.ndarray, count: int | None = None) -> np.ndarray:
        """Join the best pair of communities while that gains, or else until `count` are left."""
        between = self.between(labels)
        np.fill_diagonal(between, -np.inf)
        volumes = membership(labels) @ self._degrees
        for _ in range(len(between) - (count or 1)):
            # Relative to what chance gives, or a forced merge would join any two small ones.
            merits = between / np.outer(volumes, volumes) if count else between
            kept, joined = np.unravel_index(merits.argmax(), merits.shape)
            if count is None and between[kept, joined] <= 0:
                break
            between[kept] += between[joined]
            between[:, kept] += between[:, joined]
            between[joined] = between[:, joined] = -np.inf
            volumes[kept] += volumes[joined]
            labels = np.where(labels == joined, kept, labels)
        return _renumbered(labels)

    def _search(self, random: np.random.Generator) -> np.ndarray:
        """Louvain's two steps in turn: move documents, then merge communities."""
        labels = np.full(len(self._degrees), NONE)
        for _ in range(_ROUNDS):
            before = labels
            labels = self.merge(self._move(self._seed(labels, random), random))
            if np.array_equal(labels, before):
                break
        return labels

    def _seed(self, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Gather the documents that have no community around some of themselves."""
        free = np.flatnonzero((labels == NONE) & (self._degrees > 0))
        seeds = random.permutation(free)[: _SEEDS - labels.max() - 1]
        if not len(seeds):
            return labels
        closeness = (self._vectors[free] @ self._vectors[seeds].T).toarray()
        nearest = labels.max() + 1 + closeness.argmax(axis=1)
        labels = labels.copy()
        labels[free] = np.where(closeness.any(axis=1), nearest, NONE)
        return _renumbered(labels)

    def _move(self, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Move documents to the community that gains most, until almost none would move."""
        for _ in range(_SWEEPS):
            gains = self.gains(labels)
            best = gains.argmax(axis=1)
            restless = (best != labels) & ((labels != NONE) | (gains.max(axis=1) > 0))
            if restless.sum() <= len(labels) // 200:
                break
            # If all moved at once, neighbours would swap places for ever.
            moving = restless & (random.random(len(labels)) < 0.6)
            labels = _renumbered(np.where(moving, best, labels))
        return labels


def _renumbered(labels: np.ndarray) -> np.ndarray:
    return np.unique(np.append(labels, NONE), return_inverse=True)[1][:-1] - 1
