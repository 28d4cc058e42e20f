"""Paper 1, section 4.1: candidate keywords by the σ-index."""

import numpy as np

from keyx_spark import ragged
from keyx_spark.kernels import Array
from keyx_spark.text.terms import Terms

FILTERED_FROM = 100  # distinct words
KEPT_PERCENT = 33


def sigma_index(terms: Terms) -> Array:
    """Eq. 1: σ = s / μ of the gaps between a word's n occurrences; 0 if n is 1.

    With μ = (N + 1) / (n + 1) and s² = Σ(gap - μ)² / (n - 1) = (Σgap² - (n + 1) μ²) / (n - 1).
    """
    n = terms.rows["count"].astype(np.float64)
    span = ragged.spread((terms.length + 1.0) ** 2, terms.first)
    scatter = np.maximum((n + 1) * terms.rows["squared_gaps"] - span, 0) * (n + 1)
    return np.sqrt(np.divide(scatter, (n - 1) * span, out=np.zeros_like(n), where=n > 1))


def sigma_candidates(terms: Terms) -> Array:
    """Whether each term is among the top 33% by σ, or in a document with under 100 terms."""
    distinct = ragged.sizes(terms.first)
    most = np.where(distinct < FILTERED_FROM, distinct, -(-distinct * KEPT_PERCENT // 100))
    return ragged.rank(terms.first, sigma_index(terms)).top(most).mask(len(terms.rows))
