"""Describes distinct words: their keys, roles and traits.

Words arrive joined into one string, so that each step is one library call for all of them.
"""

import re
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

import numpy as np

from keyx_spark.kernels import Array
from keyx_spark.text import role, shape
from keyx_spark.text.language.folding import fold
from keyx_spark.text.language.profile import language_profile
from keyx_spark.text.language.traits import word_traits

_ACRONYM_PLURAL = re.compile(r"s\0(?<=[A-Z]{2}s\0)")
_DOT_AFTER_INITIAL = re.compile(r"\.(?<=\b[^\W\d]\.)")
_APOSTROPHE_SUFFIX = re.compile(r"'[^\0]*")
_POSSESSIVE = "'s"
_STOP_PAIRS = ("and/or", "he/she", "his/her", "him/her", "s/he", "et/ou", "e/ou", "y/o", "i/lub")
_ROLE_BITS = 2
# Signs inside a word whose sides are stemmed apart, and what each becomes in the key.
_JOINERS = {"\0": "\0", " ": " ", "-": " ", "_": " ", "/": "/", ".": "."}


class Described(NamedTuple):
    keys: bytes  # each ends in a zero byte
    role: Array
    shape: Array  # the flags that come from lists
    length: Array  # of the folded form, so that ligatures and decomposed accents change nothing
    ending: Array
    traits: Array  # (words, traits), of the last part of a compound


class WordDescriber:
    """One language's rules, with the user's stop words."""

    def __init__(
        self, language: str, stop_words: tuple[str, ...] | None, extra_stop_words: tuple[str, ...]
    ) -> None:
        profile = language_profile(language)
        clitics = {_POSSESSIVE, *(f"{elision}'" for elision in profile.elisions)}
        if stop_words is not None:
            profile = replace(profile, stop_words=frozenset(self._folded(stop_words, language)))
        extra = self._folded(extra_stop_words, language)
        self.profile = profile

        stops = profile.stop_words | clitics | set(_STOP_PAIRS if stop_words is None else ())
        roles = dict.fromkeys(stops, role.STOP)
        roles |= dict.fromkeys(stops & profile.linking_words | {_POSSESSIVE}, role.LINK)
        roles |= dict.fromkeys(extra, role.STOP)
        self._listed = roles
        for words, flag in (
            (clitics, shape.CLITIC),
            (profile.abbreviations, shape.ABBREVIATION),
            ([*profile.emphasis_words, *extra, *clitics, "i"], shape.ALWAYS_STOP),
        ):
            for word in words:
                self._listed[word] = self._listed.get(word, role.CONTENT) | flag << _ROLE_BITS
        # The user's stop words match in any inflection; the built-in lists spell each form out.
        own = extra if stop_words is None else [*extra, *profile.stop_words]
        own = [word for word in own if word not in language_profile(language).stop_words]
        self._stop_keys = frozenset(self._keys("\0".join([*own, ""]))[0].split("\0")) - {""}

    def describe(self, surfaces: str) -> Described:
        """Describe words as documents write them, each ended by a zero character."""
        folded = fold(_ACRONYM_PLURAL.sub("\0", surfaces), self.profile.code)
        words = folded.replace(".\0", "\0").split("\0")[:-1]
        listed = np.fromiter(map(self._listed.get, words, repeat(0)), np.int32, len(words))
        roles, flags = listed & (1 << _ROLE_BITS) - 1, listed >> _ROLE_BITS

        keys, parts, joiners = self._keys(folded)
        if self._stop_keys:
            stopped = np.fromiter(map(self._stop_keys.__contains__, keys.split("\0")[:-1]), bool)
            roles[stopped] = role.STOP
            flags[stopped] |= shape.ALWAYS_STOP
        is_last = np.frombuffer("".join(joiners).encode(), np.uint8) == 0
        traits = word_traits(parts, self.profile.code)[is_last]
        return Described(keys.encode(), roles, flags, *_lengths_and_endings(folded), traits)

    def _keys(self, folded: str) -> tuple[str, list[str], list[str]]:
        """The words' keys, and the parts and joiners that they are made of."""
        if self.profile.splits_after_apostrophe:
            folded = _APOSTROPHE_SUFFIX.sub("", folded)
        folded = _DOT_AFTER_INITIAL.sub("", folded.replace(_POSSESSIVE + "\0", "\0"))
        for sign, in_key in _JOINERS.items():
            folded = folded.replace(sign, f"\n{in_key}\n")
        pieces = folded.split("\n")[:-1]
        parts = pieces[::2]
        pieces[::2] = self.profile.stem(parts)
        return "".join(pieces), parts, pieces[1::2]

    @staticmethod
    def _folded(words: tuple[str, ...], language: str) -> list[str]:
        return fold("\0".join(words), language).split("\0") if words else []


def _lengths_and_endings(folded: str) -> tuple[Array, Array]:
    """Each word's number of characters, and its last three as one number."""
    chars = np.frombuffer(f"\0\0\0{folded}".encode("utf-32-le"), np.uint32)
    ends = np.flatnonzero(chars == 0)[2:]
    lengths, ends = np.diff(ends) - 1, ends[1:]
    endings = sum((chars[ends - back] << 10 * (back - 1)) * (lengths >= back) for back in (1, 2, 3))
    return np.minimum(lengths, 255), np.asarray(endings)
