"""Flags for how a word is written, and for the lists that it is on."""

CAPITALISED = 1 << 0
HAS_LOWER = 1 << 1
INNER_CAPITAL = 1 << 2
HAS_LETTER = 1 << 3
HAS_DIGIT = 1 << 4
HYPHENATED = 1 << 5
HAS_SYMBOL = 1 << 6
UNSPACED = 1 << 7  # of a script without spaces
CLITIC = 1 << 8  # an elision or a possessive, which does not count as a word of its own
DOTTED = 1 << 9  # ends in its own full stop, as "U.S." does
ABBREVIATION = 1 << 10
ALWAYS_STOP = 1 << 11  # a stop word even when written in capitals
