"""Any amount of distinct text, whose vocabulary keeps growing.

3,000 generated abstracts hold twice as many distinct words as 3,000 real ones, so caches of words
are not flattered.
"""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import wordfreq

_RARE = 1e-5  # a word's share of general text
_INVENTED_WORDS = 1_000_000
_INVENTED_SHARE = 0.05  # of the rare words drawn; stands for names, jargon and misspellings
_WORD = re.compile(r"([^\W\d_]{3,})")


def variations(templates: list[str], language: str, seed: int) -> Iterator[pa.Table]:
    """Endless copies of real documents, with each copy's rare words swapped for other rare words.

    A word is swapped for the same one throughout its document, so repetition and grammar stay.
    Each table has the `text` of every template in turn.
    """
    common = {
        w for w, share in wordfreq.get_frequency_dict(language, "small").items() if share > _RARE
    }
    fixed: list[str] = []  # what stands before each swapped word, and after a document's last
    slots: list[int] = []  # which swapped word follows it, or -1
    capitals: list[bool] = []
    ends = [0]
    slot_count = 0
    for template in templates:
        slot_of: dict[str, int] = {}
        position = 0
        for word in _WORD.finditer(template):
            if (lower := word[0].lower()) not in common:
                fixed.append(template[position : word.start()])
                slots.append(slot_of.setdefault(lower, slot_count + len(slot_of)))
                capitals.append(lower != word[0])
                position = word.end()
        fixed.append(template[position:])
        slots.append(-1)
        capitals.append(False)
        ends.append(2 * len(fixed))
        slot_count += len(slot_of)

    rare, cumulative_shares = _rare_words(language)
    pieces = pa.concat_arrays([rare, pc.utf8_capitalize(rare), pa.array(["", *fixed])])
    nothing = 2 * len(rare)
    order = np.empty((len(fixed), 2), np.int64)
    order[:, 0] = nothing + 1 + np.arange(len(fixed))
    slot, capitalised = np.array(slots), np.array(capitals) * len(rare)
    random = np.random.default_rng(seed)
    while True:
        drawn = np.append(np.searchsorted(cumulative_shares, random.random(slot_count)), nothing)
        order[:, 1] = drawn[slot] + capitalised
        documents = pa.ListArray.from_arrays(ends, pieces.take(order.ravel()))
        yield pa.table({"text": pc.binary_join(documents, "")})


@cache
def _rare_words(language: str) -> tuple[pa.Array, np.ndarray]:
    """Rare words, and their cumulative probabilities."""
    shares = wordfreq.get_frequency_dict(language)
    listed = {word: share for word, share in shares.items() if share <= _RARE and word.isalpha()}
    words = pa.array(listed)
    first, second = np.random.default_rng(0).integers(len(words), size=(2, _INVENTED_WORDS))
    invented = pc.binary_join_element_wise(
        pc.utf8_slice_codeunits(words, 0, 4).take(first), words.take(second), ""
    )
    listed_shares = np.array(list(listed.values()))
    invented_shares = 1 / (len(words) / 10 + np.arange(_INVENTED_WORDS))
    cumulative = np.cumsum(
        np.append(
            listed_shares / listed_shares.sum() * (1 - _INVENTED_SHARE),
            invented_shares / invented_shares.sum() * _INVENTED_SHARE,
        )
    )
    return pa.concat_arrays([words, invented]), cumulative / cumulative[-1]


def word_salad(language: str, count: int) -> list[str]:
    """Documents of 300 words drawn by general frequency, each with ten recurring terms.

    For Hindi and Chinese, of which the corpora hold too little to serve as templates.
    """
    space, full_stop = {"hi": (" ", "। "), "zh": ("", "。")}[language]
    shares = {w: s for w, s in wordfreq.get_frequency_dict(language).items() if min(w) > "\u0800"}
    words = np.array(list(shares), object)
    probabilities = np.array(list(shares.values())) / sum(shares.values())
    random = np.random.default_rng(0)
    documents = []
    for drawn in random.choice(words, (count, 20, 15), p=probabilities):
        terms = random.choice(words[200:20_000], (10, 2))
        for sentence in drawn:
            start = random.integers(len(sentence) - 1)
            sentence[start : start + 2] = terms[random.integers(len(terms))]
        documents.append("".join(space.join(sentence) + full_stop for sentence in drawn))
    return documents
