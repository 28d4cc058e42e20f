"""Blanks out HTML, URLs and e-mail addresses in place, so that offsets stay right."""

from html.entities import name2codepoint

import numpy as np

from keyx_spark.kernels import Array, inline, kernel
from keyx_spark.text import char
from keyx_spark.text.addresses import NAME, TAG, TARGET, address_span, run_end
from keyx_spark.text.hashing import pack_letters, packed, search

_PHRASE_BREAK = ord("~")
_PARAGRAPH_BREAK = 0x2029
_LESS, _GREATER, _SLASH, _EQUALS, _AMPERSAND, _SEMICOLON, _HASH = b"<>/=&;#"
_AT, _DOT, _COLON, _SPACE, _BANG, _QUESTION, _X, _HYPHEN = b"@.: !?x-"
_QUOTE, _APOSTROPHE, _OPEN, _CLOSE, _CLOSE_SQUARE = b"\"'()]"
_LONGEST_ENTITY = 12
_MOST_BARE_ATTRIBUTES = 4

_INLINE_TAGS = packed(
    *("a", "b", "i", "u", "em", "strong", "span", "sub", "sup", "code", "mark", "small", "abbr"),
    *("font", "cite", "kbd", "tt"),
)
_TAGS_WITH_BARE_ATTRIBUTES = packed(
    *("td", "th", "tr", "hr", "div", "img", "input", "option", "button", "select", "textarea"),
    *("video", "audio", "script", "iframe", "details", "html", "body", "section", "span"),
)
_CODE_TAGS = packed("script", "style")
_AMP, _LT, _GT, _NBSP, _CDATA = (
    packed(text)[0] for text in ("amp;", "&lt;", "&gt;", "nbsp", "[CDATA[")
)
_NAMED = {int(packed(name)[0]): code for name, code in name2codepoint.items() if name.islower()}
_NAMED[int(packed("apos")[0])] = ord("'")
_ENTITY_NAMES = np.array(sorted(_NAMED), np.uint64)
_ENTITY_CODES = np.array([_NAMED[name] for name in sorted(_NAMED)], np.int64)


@inline
def _fill(chars: Array, start: int, end: int, code: int) -> int:
    for i in range(start, end):
        chars[i] = code
    return end


@inline
def _reads(chars: Array, i: int, length: int, limit: int, text: np.uint64) -> bool:
    return pack_letters(chars, i, min(limit, i + length)) == text


@inline
def _attributes_end(chars: Array, i: int, limit: int, allows_bare: bool) -> int:
    """The end of a tag whose name ends at i, or 0 for prose such as "a<b and k=2, so c>d"."""
    bare, last, is_quoted = 0, _SPACE, False
    if chars[i] > _SPACE and chars[i] not in (_GREATER, _SLASH, _AMPERSAND):
        return 0
    while i < limit and bare <= _MOST_BARE_ATTRIBUTES + 1:
        code = chars[i]
        if code == _GREATER or (code == _AMPERSAND and _reads(chars, i, 4, limit, _GT)):
            is_tag = bare <= 0 or is_quoted or allows_bare
            return (i + 1 if code == _GREATER else i + 4) if is_tag else 0
        if code == _LESS or (code == _AMPERSAND and _reads(chars, i, 4, limit, _LT)):
            return 0
        if code in (_QUOTE, _APOSTROPHE):
            if last != _EQUALS:
                return 0
            i += 1
            while i < limit and chars[i] != code:
                i += 1
            is_quoted = True
        elif code == _EQUALS:
            bare -= 1
        elif chars[i - 1] <= _SPACE < code and code != _SLASH:
            bare += 1
        last = code if code > _SPACE else last
        i += 1
    return 0


@inline
def _tag_end(chars: Array, name_start: int, name_end: int, limit: int, name: np.uint64) -> int:
    """The end of the tag or declaration with this name, or 0."""
    if chars[name_start] in (_BANG, _QUESTION):
        if _reads(chars, name_start + 1, 7, limit, _CDATA):  # its content is text
            return name_start + 8
        for i in range(name_start, limit):
            if chars[i] in (_LESS, _GREATER, _AMPERSAND):
                return i + 1 if chars[i] == _GREATER else 0
    if name_end == name_start or chars[name_start] <= _AT:
        return 0
    return _attributes_end(chars, name_end, limit, search(_TAGS_WITH_BARE_ATTRIBUTES, name) >= 0)


@inline
def _closing_tag(chars: Array, start: int, limit: int, name: np.uint64, length: int) -> int:
    for i in range(start, limit - length - 1):
        closes = chars[i] == _LESS and chars[i + 1] == _SLASH
        if closes and pack_letters(chars, i + 2, i + 2 + length) == name:
            return i
    return 0


@inline
def _comment_end(chars: Array, start: int, limit: int) -> int:
    for i in range(start, limit):
        if chars[i] == _GREATER and chars[i - 1] == _HYPHEN and chars[i - 2] == _HYPHEN:
            return i + 1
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
def _decode_entity(chars: Array, i: int, limit: int) -> int:
    """Decode the entity at i, if there is one, also one escaped twice. Return where to go on."""
    start = i + 5 if _reads(chars, i + 1, 4, limit, _AMP) else i + 1
    name_start = start + (chars[start] == _HASH)
    end = run_end(chars, name_start, min(limit - 1, start + _LONGEST_ENTITY), 1, NAME)
    is_closed = end - start > 1 and chars[end] == _SEMICOLON
    if is_closed or pack_letters(chars, start, end) == _NBSP:
        chars[i] = _entity(chars, start, end)
        start = end + is_closed
    return _fill(chars, i + 1, start, char.FILLER)


@kernel
def blank_markup(chars: Array, first: Array) -> None:
    """Turn tags and addresses into breaks, and decode entities. Linear in the text."""
    for document in range(len(first) - 1):
        i, limit = first[document], first[document + 1]
        code_tags_close = comments_close = True  # once one does not, none is looked for again
        while i < limit - 2:
            code, after = chars[i], i + 1
            if code > _AT or code == _SPACE:
                i = after
                continue
            start, end, blank = i, 0, _PHRASE_BREAK
            if code == _LESS or (code == _AMPERSAND and _reads(chars, i, 4, limit, _LT)):
                inside = after if code == _LESS else i + 4
                name_start = inside + (chars[inside] == _SLASH)
                name_end = run_end(chars, name_start, limit, 1, TAG)
                name = pack_letters(chars, name_start, name_end)
                if comments_close and chars[inside] == _BANG and chars[inside + 1] == _HYPHEN:
                    end = _comment_end(chars, inside, limit)
                    comments_close = end > 0
                else:
                    end = _tag_end(chars, name_start, name_end, limit, name)
                if (
                    end
                    and name_start == after
                    and code_tags_close
                    and search(_CODE_TAGS, name) >= 0
                ):
                    closing = _closing_tag(chars, end, limit, name, name_end - name_start)
                    code_tags_close, end = closing > 0, max(end, closing)
                if search(_INLINE_TAGS, name) < 0:
                    blank = _PARAGRAPH_BREAK
            elif code == _OPEN and i > first[document] and chars[i - 1] == _CLOSE_SQUARE:
                target_end = run_end(chars, after, limit, 1, TARGET)  # of a Markdown link
                end = target_end if chars[target_end] == _CLOSE else 0
            elif code in (_AT, _COLON, _DOT) and chars[after] > _SPACE:
                start, end = address_span(chars, i, first[document], limit)
            if code == _AMPERSAND and not end:
                after = _decode_entity(chars, i, limit)
            i = max(after, _fill(chars, start, end, blank))
