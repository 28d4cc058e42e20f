"""Word boundaries in scripts that are written without spaces."""

import numpy as np


def word_ends(text: str, language: str) -> np.ndarray:
    """Ascending code-point offsets at which a word, or what stands between words, ends."""
    from icu4py.breakers import WordBreaker

    clean = text.encode("utf-8", "replace").decode()
    return np.cumsum(np.fromiter(map(len, WordBreaker(clean, "und")), np.int64))
