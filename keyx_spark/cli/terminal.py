"""Users' text on a terminal."""

import re

# Control codes, the overrides that reorder the rest of a line, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("[\t-\r\x85\u2028\u2029][\t-\r\x85\u2028\u2029 ]*")


def printable(text: object) -> str:
    """The text on one line, with whatever a terminal would obey written as an escape."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], _BREAKS.sub(" ", str(text)))
