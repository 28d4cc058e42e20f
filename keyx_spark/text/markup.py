"""Blanks out HTML, URLs and e-mail addresses in place, so that offsets stay right."""

from html.entities import name2codepoint

import numpy as np

from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.text import char
from keyx_spark.text.hashing import pack_letters, packed, search

_PHRASE_BREAK = ord("~")
_PARAGRAPH_BREAK = 0x2029
_LESS, _GREATER, _SLASH, _EQUALS, _AMPERSAND, _SEMICOLON, _HASH = b"<>/=&;#"
_AT, _DOT, _COLON, _SPACE, _BANG, _QUESTION, _X = b"@.: !?x"
_LONGEST_HOST = 253

_INLINE_TAGS = packed(*["a", "b", "i", "u", "em", "strong", "span", "sub", "sup", "code", "mark"])
_CODE_TAGS = packed("script", "style")
_DOMAINS = packed("com", "org", "net", "edu", "gov", "io", "co")
_WWW = packed("www")[0]
_NAMED = {int(packed(name)[0]): code for name, code in name2codepoint.items() if name.islower()}
_NAMED[int(packed("apos")[0])] = ord("'")
_ENTITY_NAMES = np.array(sorted(_NAMED), np.uint64)
_ENTITY_CODES = np.array([_NAMED[name] for name in sorted(_NAMED)], np.int64)

# What a code point below 0x370 may be part of; every later one ends an address.
_NAME, _HOST, _LINK, _LINK_END = 1, 2, 4, 8
_PART_OF = np.array(
    [
        (c.isascii() and c.isalnum()) * _NAME
        | (c.isalnum() or c in "._%+-\xad" or c >= "\u0300") * _HOST
        | (c not in '<>"«»' and not c.isspace()) * _LINK
        | (c not in ".,;:!?)]'") * _LINK_END
        for c in map(chr, range(0x370))
    ]
    + [0],
    np.uint8,
)


@inline
def _run_end(chars: Array, i: int, limit: int, step: int, part: int) -> int:
    """Walk from i towards the limit while characters can be of this part of an address."""
    while i != limit and _PART_OF[min(chars[i], len(_PART_OF) - 1)] & part:
        i += step
    return i


@inline
def _fill(chars: Array, start: int, end: int, code: int) -> int:
    for i in range(start, end):
        chars[i] = code
    return end


@inline
def _tag_end(chars: Array, name_start: int, name_end: int, limit: int) -> int:
    """The end of the tag with this name, or 0 for prose such as "a<b and c>d"."""
    opener = chars[name_start]
    declared = opener in (_BANG, _QUESTION)
    if not declared and (name_end == name_start or opener < 65):
        return 0
    for i in range(name_end, limit):
        if chars[i] == _GREATER:
            return i + 1 if declared or i - name_end <= 2 else 0
        if chars[i] == _LESS:
            break
        declared |= chars[i] == _EQUALS
    return 0


@inline
def _closing_tag(chars: Array, start: int, limit: int, name: np.uint64, length: int) -> int:
    for i in range(start, limit - length - 1):
        closes = chars[i] == _LESS and chars[i + 1] == _SLASH
        if closes and pack_letters(chars, i + 2, i + 2 + length) == name:
            return i
    return 0


@inline
def _entity(chars: Array, start: int, end: int) -> int:
    """The code point that the entity between "&" and ";" stands for."""
    if chars[start] != _HASH:
        found = search(_ENTITY_NAMES, pack_letters(chars, start, end))
        code = _ENTITY_CODES[found] if found >= 0 else _PHRASE_BREAK
        return code - 32 if chars[start] < 97 and 0xE0 <= code <= 0xFE else code
    hexadecimal = chars[start + 1] | 32 == _X
    code = 0
    for i in range(start + 1 + hexadecimal, end):
        code = code * (16 if hexadecimal else 10) + (chars[i] & 15) + 9 * (chars[i] > 64)
    return code if 0 < code < 0xD800 else _PHRASE_BREAK


@inline
def _address_end(chars: Array, i: int, start: int, limit: int) -> int:
    """The end of the address, begun at `start`, whose "@", ":" or "." is at i; or 0."""
    host_limit = min(limit, i + _LONGEST_HOST)
    if chars[i] == _AT:
        end = _run_end(chars, i + 1, host_limit, 1, _HOST)
        dotted = False
        for j in range(i + 1, end - 1):
            dotted |= chars[j] == _DOT
        return end if dotted else 0
    if chars[i] == _COLON:
        is_link = i + 2 < limit and chars[i + 1] == _SLASH and chars[i + 2] == _SLASH
    else:
        name_end = _run_end(chars, i + 1, host_limit, 1, _NAME)
        is_domain = search(_DOMAINS, pack_letters(chars, i + 1, name_end)) >= 0
        has_path = name_end < limit and chars[name_end] == _SLASH
        # "Amazon.com" and "ASP.NET" are names.
        is_link = is_domain and chars[i + 1] >= 97 and (has_path or chars[start] >= 97)
        is_link |= pack_letters(chars, start, i) == _WWW
    return _run_end(chars, i, limit, 1, _LINK) if is_link else 0


@kernel
def blank_markup(chars: Array, first: Array) -> None:
    """Turn tags and addresses into breaks, and decode entities. Linear in the text."""
    for document in range(len(first) - 1):
        i, limit = first[document], first[document + 1]
        code_tags_close = True
        while i < limit - 2:
            code, after = chars[i], i + 1
            if code > _AT or code == _SPACE:
                pass
            elif code == _LESS:
                name_start = after + (chars[after] == _SLASH)
                name_end = _run_end(chars, name_start, limit, 1, _NAME)
                end = _tag_end(chars, name_start, name_end, limit)
                name = pack_letters(chars, name_start, name_end)
                if (
                    end
                    and name_start == after
                    and code_tags_close
                    and search(_CODE_TAGS, name) >= 0
                ):
                    closing = _closing_tag(chars, end, limit, name, name_end - name_start)
                    code_tags_close = closing > 0
                    end = max(end, closing)
                blank = _PHRASE_BREAK if search(_INLINE_TAGS, name) >= 0 else _PARAGRAPH_BREAK
                after = max(after, _fill(chars, i, end, blank))
            elif code == _AMPERSAND:
                end = _run_end(chars, after + (chars[after] == _HASH), min(limit, i + 10), 1, _NAME)
                if i + 2 < end < limit and chars[end] == _SEMICOLON:
                    chars[i] = _entity(chars, after, end)
                    after = _fill(chars, after, end + 1, char.FILLER)
            elif code in (_AT, _COLON, _DOT) and chars[after] > _SPACE:
                earliest = max(first[document], i - _LONGEST_HOST) - 1
                start = _run_end(chars, i - 1, earliest, -1, _HOST) + 1
                end = _address_end(chars, i, start, limit) if start < i else 0
                while end > after and not _PART_OF[chars[end - 1]] & _LINK_END:
                    end -= 1
                after = max(after, _fill(chars, start, end, _PHRASE_BREAK))
            i = after
