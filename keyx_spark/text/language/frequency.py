"""How common a word is in general text, from wordfreq's lists of words above one in a million."""

import gzip
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import msgpack
import numpy as np

from keyx_spark.text.language.folding import fold

# Frequencies are Zipf values (log10 of uses per billion words) times this, so that they fit a byte.
STEPS_PER_ZIPF = 25

_WORDFREQ_CODES = {"no": "nb", "tl": "fil", "hr": "sh", "bs": "sh", "sr": "sh"}
_ZIPF_OF_FIRST_BAND = 9.0
_BANDS_PER_ZIPF = 100


def word_frequencies(language: str) -> dict[str, int]:
    """Folded word -> frequency, from 75 to about 200. Empty for a language without a list."""
    return _read(language) if _WORDFREQ_CODES.get(language, language) in _list_paths() else {}


@lru_cache(maxsize=32)  # about 4 MB each
def _read(language: str) -> dict[str, int]:
    path = _list_paths()[_WORDFREQ_CODES.get(language, language)]
    _header, *bands = msgpack.unpackb(gzip.decompress(path.read_bytes()))
    zipf = _ZIPF_OF_FIRST_BAND - np.arange(len(bands)) / _BANDS_PER_ZIPF
    steps = np.rint(zipf * STEPS_PER_ZIPF).astype(int).repeat(list(map(len, bands)))
    words = fold("\0".join(chain.from_iterable(bands)), language).split("\0")
    # Rarest first, so that the commonest of the spellings that fold together is kept.
    return dict(zip(reversed(words), steps[::-1].tolist(), strict=True))


@cache
def _list_paths() -> dict[str, Path]:
    # Importing wordfreq takes many times as long as reading one of its lists.
    package = find_spec("wordfreq")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'wordfreq'", name="wordfreq")
    paths = Path(package.origin).with_name("data").glob("small_*.msgpack.gz")
    return {path.name.removeprefix("small_").partition(".")[0]: path for path in paths}
