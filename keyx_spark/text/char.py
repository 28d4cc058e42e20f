"""The classes of characters that the tokenizer tells apart."""

import re
import unicodedata

import numpy as np

from keyx_spark.kernels import Array

# The order matters: up to DIGIT a character starts a word, and up to INVISIBLE it continues one.
LOWER, UPPER, CASELESS, DIGIT, MARK, INVISIBLE = range(1, 7)
UNSPACED, UNSPACED_LAST = 7, 8  # of a script without spaces; the last one of its word
SPACE, NEWLINE, PARAGRAPH = 9, 10, 11
FULL_STOP, TERMINATOR, HYPHEN, APOSTROPHE, COMMA, OPEN, CLOSE, QUOTE, BULLET, SYMBOL = range(12, 22)

# Stands where characters were taken out, so that offsets stay right. It is never shown.
FILLER = 0xFFFF
SOFT_HYPHEN = 0xAD

_UNSPACED_SCRIPTS = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\u3400-\u9fff"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
)
_LISTED = {
    DIGIT: "₀₁₂₃₄₅₆₇₈₉",
    MARK: "\u05f3\u05f4\u00b7",  # Hebrew abbreviation marks and the Catalan middle dot
    INVISIBLE: chr(FILLER),
    SPACE: "\t\0\u200b",
    NEWLINE: "\n\r\v\x85\u2028",
    PARAGRAPH: "\f\u2029",
    FULL_STOP: ".",
    TERMINATOR: "!?…।॥。｡．！？؟۔։።။។",
    HYPHEN: "-\u2010\u2011\u2012\u2013\u05be",
    APOSTROPHE: "'’‘ʼ´",
    COMMA: ",，、،",
    QUOTE: '"`„‚「」『』',
    BULLET: "*#>|•‣◦▪●■—",
    SYMBOL: "²³¹\ufe0f\u20e3ℹ",
}
_OF_CHARACTER = {character: kind for kind, listed in _LISTED.items() for character in listed}
_OF_CATEGORY = {
    **{"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Lo": CASELESS, "Lm": CASELESS, "Nl": CASELESS},
    **{"Nd": DIGIT, "Mn": MARK, "Mc": MARK, "Me": MARK, "Cf": INVISIBLE, "Zs": SPACE},
    **{"Ps": OPEN, "Pe": CLOSE, "Pi": QUOTE, "Pf": QUOTE},
}
# Filled as characters are met: classifying all of Unicode would delay every start.
_known = np.zeros(0x110000, np.uint8)


def classify(chars: Array) -> Array:
    """The class of each code point."""
    classes = _known[chars]
    if not classes.all():
        unseen = np.zeros(len(_known), bool)
        unseen[chars[classes == 0]] = True
        for code in np.flatnonzero(unseen).tolist():
            _known[code] = _class_of(chr(code))
        classes = _known[chars]
    return classes


def _class_of(character: str) -> int:
    if character in _OF_CHARACTER:
        return _OF_CHARACTER[character]
    kind = _OF_CATEGORY.get(unicodedata.category(character), SYMBOL)
    return UNSPACED if kind in (CASELESS, MARK) and _UNSPACED_SCRIPTS.match(character) else kind
