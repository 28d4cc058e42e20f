"""The names of paper 1's features, in column order. A driver reads them without loading numba."""

KEYWORD_FEATURES = ("strength", "eigenvector", "pagerank", "positionrank", "coreness", "clustering")
