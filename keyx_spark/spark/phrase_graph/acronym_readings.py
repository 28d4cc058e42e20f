"""Reads keyphrases as acronyms, and as what an acronym may stand for, a batch at a time."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

READINGS_TYPE = (
    "array<struct<key: string, is_word: boolean, letters: string, with_acronym: boolean>>"
)

_MOST_LETTERS = 7
# SVM, SVMs, QoS
_ACRONYM = rf"^\p{{Lu}}\p{{L}}{{0,{_MOST_LETTERS - 2}}}\p{{Lu}}s?$"
# An acronym may skip an inner word up to this long: Federal Bureau of Investigation.
_SHORT_WORD = 3


def list_readings(documents: pa.RecordBatch) -> pa.ListArray:
    """For rows of `words`, `keys` and `texts`, the readings that `find_aliases` takes."""
    keys, texts = documents["keys"].flatten(), documents["texts"].flatten()
    words = pc.split_pattern(pc.replace_substring(keys, "-", " "), " ")
    is_word = np.diff(words.offsets.to_numpy()) == 1
    singles = np.flatnonzero(is_word & (pc.utf8_length(keys).to_numpy() <= 2 * _MOST_LETTERS))
    longer = np.flatnonzero(~is_word)
    every, main = _initials(words.take(longer))
    differs = np.flatnonzero(pc.not_equal(every, main))

    phrases = np.concatenate([singles, longer, longer[differs]])
    as_acronyms = _letters(pc.replace_substring(texts.take(singles), ".", ""))
    letters = pa.concat_arrays([as_acronyms, every, main.take(differs)])
    rows = _rows(documents["keys"])[phrases]
    with_acronym = _is_written(documents, rows, letters)

    # Two initials fit far too many phrases to count without the acronym in the same document.
    counts = is_word[phrases] | with_acronym | (pc.utf8_length(letters).to_numpy() > 2)
    kept = np.flatnonzero(counts)
    kept = kept[np.argsort(rows[kept], kind="stable")]
    readings = pa.StructArray.from_arrays(
        [keys.take(phrases[kept]), is_word[phrases[kept]], letters.take(kept), with_acronym[kept]],
        ["key", "is_word", "letters", "with_acronym"],
    )
    offsets = np.searchsorted(rows[kept], np.arange(len(documents) + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, readings)


def _initials(phrases: pa.ListArray) -> tuple[pa.Array, pa.Array]:
    """The initials of each list of words: of all, and of all but the short inner ones."""
    words, offsets = phrases.flatten(), phrases.offsets.to_numpy()
    initials = pc.utf8_slice_codeunits(words, 0, 1)
    is_short = pc.and_(pc.less_equal(pc.utf8_length(words), _SHORT_WORD), pc.utf8_is_alpha(words))
    skipped = np.array(is_short)
    skipped[offsets[:-1]] = skipped[offsets[1:] - 1] = False

    def joined(letters: pa.Array) -> pa.Array:
        return pc.binary_join(pa.ListArray.from_arrays(offsets, letters), "")

    return joined(initials), joined(pc.if_else(skipped, "", initials))


def _letters(words: pa.Array) -> pa.Array:
    """Each word's letters in lower case if it is written as an acronym, or else ""."""
    acronyms = pc.if_else(pc.match_substring_regex(words, _ACRONYM), words, "")
    distinct = pc.utf8_rtrim(acronyms, "s").dictionary_encode()
    # Arrow's own lower case knows no final sigma.
    lower = " ".join(distinct.dictionary.to_pylist()).lower().split(" ")
    return pa.array(lower, pa.string()).take(distinct.indices)


def _is_written(documents: pa.RecordBatch, rows: np.ndarray, letters: pa.Array) -> np.ndarray:
    """Whether a keyword or keyphrase of each of `rows` has these `letters` as an acronym."""
    texts = pa.concat_arrays([documents["words"].flatten(), documents["texts"].flatten()])
    text_rows = np.append(_rows(documents["words"]), _rows(documents["texts"]))
    capitalised = np.flatnonzero(pc.invert(pc.utf8_is_lower(texts)))
    words = pc.split_pattern_regex(texts.take(capitalised), "[ /-]")
    written = _letters(words.flatten())
    names = written.filter(pc.not_equal(written, "")).unique()

    def coded(rows: np.ndarray, letters: pa.Array) -> np.ndarray:
        places = pc.index_in(letters, names).fill_null(-1).to_numpy()
        return np.where(places < 0, -1, rows * len(names) + places)

    asked = coded(rows, letters)
    return (asked >= 0) & np.isin(asked, coded(text_rows[capitalised][_rows(words)], written))


def _rows(lists: pa.ListArray) -> np.ndarray:
    """The row of each entry of the lists."""
    return np.repeat(np.arange(len(lists)), pc.list_value_length(lists).fill_null(0).to_numpy())
