"""How common a word is in general text, from wordfreq's lists of words above one in a million."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgpack

_WORDFREQ_CODES = {"no": "nb", "tl": "fil", "hr": "sh", "bs": "sh", "sr": "sh"}
_ZIPF_OF_FIRST_BAND = 9.0
_ZIPF_PER_BAND = 0.01


def frequency_bands(language: str) -> list[tuple[float, list[str]]]:
    """(Zipf frequency, words), commonest first; Zipf is log10 of uses per billion words.

    The words are in lower case but not folded. Empty for a language without a list.
    """
    path = _list_paths().get(_WORDFREQ_CODES.get(language, language))
    if path is None:
        return []
    _header, *bands = msgpack.unpackb(gzip.decompress(path.read_bytes()))
    return [
        (_ZIPF_OF_FIRST_BAND - rank * _ZIPF_PER_BAND, words)
        for rank, words in enumerate(bands)
        if words
    ]


@cache
def _list_paths() -> dict[str, Path]:
    # Importing wordfreq takes twenty times as long as reading one of its lists.
    package = find_spec("wordfreq")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'wordfreq'", name="wordfreq")
    paths = Path(package.origin).with_name("data").glob("small_*.msgpack.gz")
    return {path.name.removeprefix("small_").partition(".")[0]: path for path in paths}
