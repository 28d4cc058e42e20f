"""Word boundaries in Chinese, Japanese, Thai, Lao, Khmer and Burmese, written without spaces."""

import re
from collections.abc import Iterable

import numpy as np

# Both libraries take linear time, but hold several arrays as long as their input.
_PIECE_LENGTH = 1 << 16
_PIECE = re.compile(rf"(?s).{{1,{_PIECE_LENGTH}}}(?:[\s。，、]|\Z)|.{{{_PIECE_LENGTH}}}")
_SCRIPT_SAMPLE_LENGTH = 500
_UNSPACED_BUT_NOT_HAN = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa]")


def word_ends(text: str, language: str) -> np.ndarray:
    """Ascending code-point offsets at which a word, or what stands between words, ends."""
    # Lone surrogates, which neither library accepts, become one question mark each.
    text = text.encode("utf-8", "replace").decode()
    lengths = [
        np.fromiter(map(len, _words(piece, language)), np.int64) for piece in _PIECE.findall(text)
    ]
    ends = np.cumsum(np.concatenate(lengths)) if lengths else np.empty(0, np.int64)
    return _without_cuts_in_katakana(text, ends)


def _words(text: str, language: str) -> Iterable[str]:
    # jieba knows technical terms that ICU cuts up (卷积, 数据库), but only in simplified Chinese.
    if language != "ja" and _is_simplified_chinese(text):
        import rjieba

        return rjieba.cut(text)

    from icu4py.breakers import WordBreaker

    return WordBreaker(text, "und")


def _is_simplified_chinese(text: str) -> bool:
    sample = text[:_SCRIPT_SAMPLE_LENGTH]
    simplified, traditional = (len(sample.encode(c, "ignore")) for c in ("gb2312", "big5"))
    return simplified >= traditional and not _UNSPACED_BUT_NOT_HAN.search(text)


def _without_cuts_in_katakana(text: str, ends: np.ndarray) -> np.ndarray:
    """ICU cuts a loanword that it does not know, such as ディープラーニング, into letters."""
    points = np.frombuffer((text + " ").encode("utf-32-le"), np.uint32)
    return ends[~(_is_katakana(points[ends - 1]) & _is_katakana(points[ends]))]


def _is_katakana(points: np.ndarray) -> np.ndarray:
    letters = (points >= 0x30A1) & (points <= 0x30FF) & (points != ord("・"))
    voicing_marks = (points == 0x3099) | (points == 0x309A)
    half_width = (points >= 0xFF66) & (points <= 0xFF9F)
    return letters | voicing_marks | half_width
