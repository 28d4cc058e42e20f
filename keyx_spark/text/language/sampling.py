"""A few words that stand for a text of any length when its language is detected."""

import html
import re

# Where the windows start, in hundredths of the text. Titles, headers and abstracts come before the
# first, and are often in English whatever the body is in.
_WINDOW_STARTS = (35, 58, 80)
_SHORTEST_BODY = 30
_LONGEST_MARKUP = 1 << 16

# Each repeat ends at the next "<" or accepts the end of the text, so matching is linear.
_TAG = re.compile(
    r"(?is)<(script|style)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)|<[/!?a-z][^<>]*>",
)
_BODY = re.compile("<(?:body|BODY)")
_ADDRESS = re.compile(r"(?<!\S)\S*?(?:[/@]|www\.|\.com\b)\S*")


def without_markup(text: str) -> str:
    """The prose at the start of an HTML page's body."""
    body = _BODY.search(text, 0, 16 * _LONGEST_MARKUP)
    start = body.start() if body else 0
    return _TAG.sub(" ", text[start : start + _LONGEST_MARKUP])


def sample(text: str, width: int) -> str:
    """Three windows of `width` characters, or a short text without its heading."""
    length = len(text)
    if length > 4 * width:
        first, second, third = _WINDOW_STARTS
        a, b, c = length * first // 100, length * second // 100, length * third // 100
        return f"{text[a : a + width]} {text[b : b + width]} {text[c : c + width]}"
    if "\n" not in text:
        return text
    heading_end = text.rfind("\n", 0, max(0, min(length * 3 // 5, length - _SHORTEST_BODY)))
    return text[heading_end + 1 :]


def prose(text: str) -> str:
    """`text` without tags, entities, URLs, paths and e-mail addresses."""
    if "<" in text:
        text = _TAG.sub(" ", text)
    if "&" in text:
        # The longest entity has 33 characters, and Python refuses a number of 4,300 digits.
        text = re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)
    if "/" in text or "@" in text or "www." in text or ".com" in text:
        text = _ADDRESS.sub(" ", text)
    return text
