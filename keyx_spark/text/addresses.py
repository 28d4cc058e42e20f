"""Finds where URLs and e-mail addresses start and end."""

import unicodedata

import numpy as np

from keyx_spark.kernels import Array, inline
from keyx_spark.text.hashing import pack_letters, packed, search

_AT, _DOT, _COLON, _SLASH, _LOWER_A = b"@.:/a"
_LONGEST_HOST = 100
_FIRST_UNSPACED, _FIRST_KANA, _LAST_HANGUL = 0xE00, 0x3040, 0xD7A3

_DOMAINS = packed(
    *("com", "org", "net", "edu", "gov", "io", "co", "info", "biz", "eu"),
    *("uk", "de", "fr", "es", "nl", "ch", "ru", "cn", "jp", "kr", "br", "au", "ca", "ly", "tv"),
)
_PRODUCTS = packed("asp.net", "ado.net", "vb.net", "socket.io")
_SCHEMES = packed("mailto", "doi", "urn")
_WWW, _JS = packed("www")[0], packed("js")[0]

# What a code point may be part of. A script without spaces ends an address: text follows at once.
NAME, TAG, HOST, LINK, LINK_END, TARGET = (1 << bit for bit in range(6))
_PART_OF = np.array(
    [
        (c.isascii() and c.isalnum()) * (NAME | TAG)
        | (c in "-:_") * TAG
        | (c.isalnum() or c in "._%+-\xad" or unicodedata.category(c)[0] == "M") * HOST
        | (c not in '<>"«»' and not c.isspace()) * (LINK | TARGET * (c not in "()"))
        | (c not in ".,;:!?)]'।؟،") * LINK_END
        for c in map(chr, range(_FIRST_UNSPACED))
    ]
    + [LINK_END],
    np.uint8,
)


@inline
def run_end(chars: Array, i: int, limit: int, step: int, part: int) -> int:
    """Walk from i towards the limit while characters can be of this part."""
    while i != limit and _PART_OF[min(chars[i], _FIRST_UNSPACED)] & part:
        i += step
    return i


@inline
def _link_end(chars: Array, i: int, limit: int) -> int:
    end = run_end(chars, i, limit, 1, LINK)
    # A page's name in Chinese, Japanese or Korean.
    while chars[end - 1] == _SLASH and _FIRST_KANA <= chars[end] <= _LAST_HANGUL:
        while _FIRST_KANA <= chars[end] <= _LAST_HANGUL:
            end += 1
        end = run_end(chars, end, limit, 1, LINK)
    return end


@inline
def _is_link(chars: Array, start: int, i: int, limit: int) -> bool:
    head = pack_letters(chars, start, i)
    if chars[i] == _COLON:
        return (chars[i + 1] == _SLASH and chars[i + 2] == _SLASH) or search(_SCHEMES, head) >= 0
    end = run_end(chars, i + 1, min(limit - 1, i + _LONGEST_HOST), 1, NAME)
    domain, has_path = pack_letters(chars, i + 1, end), chars[end] == _SLASH
    if head == _WWW or chars[i + 1] < _LOWER_A:
        return head == _WWW
    # "Amazon.com" and "Node.js/Express" are names.
    is_lower = chars[start] >= _LOWER_A
    if search(_DOMAINS, domain) < 0:
        return has_path and is_lower and end - i > 2 and domain != _JS
    return has_path or (is_lower and search(_PRODUCTS, pack_letters(chars, start, end)) < 0)


@inline
def address_span(chars: Array, i: int, first: int, limit: int) -> tuple[int, int]:
    """The address whose "@", ":" or "." is at i, within `first:limit`; or an empty span."""
    start = run_end(chars, i - 1, max(first, i - _LONGEST_HOST) - 1, -1, HOST) + 1
    end = 0
    if start < i and chars[i] == _AT:
        host_end = run_end(chars, i + 1, min(limit, i + _LONGEST_HOST), 1, HOST)
        for j in range(i + 1, host_end - 1):
            if chars[j] == _DOT:
                end = host_end
    elif start < i and _is_link(chars, start, i, limit):
        end = _link_end(chars, i, limit)
    while end > i + 1 and not _PART_OF[min(chars[end - 1], _FIRST_UNSPACED)] & LINK_END:
        end -= 1
    return start, end
