"""One spelling for all the ways in which a word can be typed."""

import re
import unicodedata

_INVISIBLE = (
    "\u00ad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e01ef"
)
_HEBREW_POINTS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
_ARABIC_VOWELS_AND_TATWEEL = "\u0640\u064b-\u0652\u0670"
_DROPPED = re.compile(f"[{_INVISIBLE}{_HEBREW_POINTS}{_ARABIC_VOWELS_AND_TATWEEL}]")

_PUNCTUATION = {
    **dict.fromkeys("\u2018\u2019\u201b\u02bc\u2032\u05f3", "'"),
    **dict.fromkeys("\u2010\u2012\u2013\u2212\u05be", "-"),
    "\u05f4": '"',
}
# Greek capitals are written without accents, and œ is typed as oe as often as not.
_LETTERS = {"œ": "oe", **dict(zip("άέήίόύώΐΰ", "αεηιουωϊϋ", strict=True))}
_DOTLESS_I_LANGUAGES = frozenset({"tr", "az"})
_DOTTED_I = {"ı": "i", "i\u0307": "i"}
_LETTERS_BY_LANGUAGE = {
    "ar": dict.fromkeys("أإآٱ", "ا"),
    "fa": {"ي": "ی", "ك": "ک"},
    "ur": {"ي": "ی", "ك": "ک"},
    "ro": {"ş": "ș", "ţ": "ț"},
    "ru": {"ё": "е", "\u0301": ""},
    "uk": {"\u0301": ""},
}


def fold(text: str, language: str) -> str:
    """Remove differences of case, Unicode form and typography.

    Join many words with "\\0" to fold them in one call: no step adds, drops or looks across it.
    """
    has_dotless_i = language in _DOTLESS_I_LANGUAGES
    if text.isascii() and not has_dotless_i:
        return text.lower()

    # An acute accent typed for an apostrophe would become a space and a combining mark.
    text = unicodedata.normalize("NFKC", _DROPPED.sub("", text).replace("\u00b4", "'"))
    if has_dotless_i:
        text = text.replace("I", "ı").replace("İ", "i")
    # Presentation forms expand to marks that are dropped, and case folding decomposes letters.
    text = unicodedata.normalize("NFKC", _DROPPED.sub("", text.casefold()))
    for variants in (
        _PUNCTUATION,
        _LETTERS,
        {} if has_dotless_i else _DOTTED_I,
        _LETTERS_BY_LANGUAGE.get(language, {}),
    ):
        for variant, usual in variants.items():
            text = text.replace(variant, usual)
    return text
