"""Which language a text is in, from a sample whose size does not depend on the text's.

Three kinds of evidence, cheapest first: a vote of the words on English; the CLD2 library, where it
is sure; and, since CLD2 guesses wildly on short texts, how likely the words are in each language.
"""

import re
from itertools import repeat

import pycld2

from keyx_spark.text.language.codes import UNDETERMINED, language_code
from keyx_spark.text.language.english import FOREIGN_MARKERS, are_plainly_english
from keyx_spark.text.language.folding import fold
from keyx_spark.text.language.frequency import STEPS_PER_ZIPF, word_frequencies
from keyx_spark.text.language.sampling import prose, sample, without_markup

# Weighed even if CLD2 does not propose them.
_USUAL_LATIN = ("fr", "de", "es", "pt", "it", "nl")
_USUAL_CYRILLIC = ("ru", "uk", "bg")

_TEXTS_AT_ONCE = 512
_SHORT_TEXT = 256
_NARROW, _WIDE = 64, 600  # characters in each of a sample's windows
_FEW_WORDS = 12
_FEWEST_WORDS_WITHOUT_LIST = 5
_SURE_BYTES, _SURE_PERCENT, _SURE_SCORE = 140, 95, 400  # in CLD2's terms
_UNLISTED = round(2.2 * STEPS_PER_ZIPF)  # the frequency lists end at Zipf 3
_ENGLISH_HEAD_START = round(2.5 * STEPS_PER_ZIPF)  # English unless 300 times less likely
_CLEAR_LEAD = 12 * STEPS_PER_ZIPF
_MOSTLY_LISTED, _NEARLY_ALL_LISTED = 0.75, 0.9
_LEAST_SHARE_OF_OTHER_SCRIPT = 0.4  # of the bytes; such texts quote many terms in Latin letters

_ONLY_LETTERS = bytes(b | 32 if bytes([b]).isalpha() else 32 for b in range(256))
_LATIN_WORD = re.compile("[a-z\u00df-\u00f6\u00f8-\u02af\u1e00-\u1eff]+")
# Leaves out symbols, emoji, private use, surrogates and all else that CLD2 refuses.
_OTHER_SCRIPT_RUN = re.compile(
    "[\u0370-\u1dff\u1f00-\u1fff\u2c00-\u2dff\u3040-\ud7ff\U00010000-\U0001cfff"
    "\U0001e000-\U0001efff\U00020000-\U0002fa1f]{2,}"
)


def detect_languages(texts: list[str]) -> list[str]:
    """Each text's language code: `en` for undecidable Latin letters, `und` for unknown scripts."""
    codes: list[str] = []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        bodies = [
            without_markup(text) if "<" in text[:8] or "</" in text[-100:] else text
            for text in texts[start : start + _TEXTS_AT_ONCE]
        ]
        samples = [prose(sample(body, _NARROW)) for body in bodies]
        codes += [
            "en" if is_english else _detect(body, narrow)
            for body, narrow, is_english in zip(
                bodies, samples, are_plainly_english(samples), strict=True
            )
        ]
    return codes


def _detect(text: str, narrow_sample: str) -> str:
    if code := _sure_guess(narrow_sample):
        return code
    if len(text) <= _SHORT_TEXT:
        return _judge(narrow_sample)[0]
    wide_sample = prose(sample(text, _WIDE))
    if narrow_sample.isascii() and are_plainly_english([wide_sample])[0]:
        return "en"
    code, is_clear = _judge(narrow_sample)
    return code if is_clear else _judge(wide_sample)[0]


def _sure_guess(text: str) -> str | None:
    """CLD2's answer if it is sure of a language other than English, which it favours."""
    # Plain ASCII is mostly formulas, tables or code in an English text.
    if text.isascii() or len(text.encode(errors="replace")) < _SURE_BYTES:
        return None
    try:
        is_reliable, size, ((_, tag, percent, score), *_) = pycld2.detect(text)
    except (pycld2.error, ValueError):  # control characters or surrogates; `_judge` drops them
        return None
    is_sure = size >= _SURE_BYTES and percent >= _SURE_PERCENT and score >= _SURE_SCORE
    return language_code(tag) if is_reliable and is_sure and tag != "en" else None


def _judge(text: str) -> tuple[str, bool]:
    """A sample's language, and whether a larger sample is unlikely to change it."""
    if text.isascii():
        return _judge_latin(text.encode().translate(_ONLY_LETTERS).decode().split())
    text = fold(text, UNDETERMINED)
    latin_words = _LATIN_WORD.findall(text)
    if runs := _OTHER_SCRIPT_RUN.findall(text):
        size = len("".join(runs).encode())
        share = size / (size + len("".join(latin_words)))
        if share >= _LEAST_SHARE_OF_OTHER_SCRIPT:
            return _judge_other_script(runs), share > _MOSTLY_LISTED and size > _NARROW
    return _judge_latin(latin_words)


def _judge_other_script(runs: list[str]) -> str:
    is_cyrillic = "\u0400" <= runs[0][0] <= "\u04ff"
    if is_cyrillic and len(runs) < _FEW_WORDS:
        best = max(_USUAL_CYRILLIC, key=lambda code: _likelihood(runs, code))
        if _listed_share(runs, best) >= _MOSTLY_LISTED:
            return best
    return _guess(runs, best_effort=True)


def _judge_latin(words: list[str]) -> tuple[str, bool]:
    is_long = len(words) >= 2 * _FEW_WORDS
    looks_foreign = not (FOREIGN_MARKERS.isdisjoint(words) and "".join(words).isascii())
    if not looks_foreign:
        words = [word for word in words if len(word) > 1]  # variables and initials say nothing
        if not words:
            return "en", False

    # Wild guesses about English jargon would each load a language's frequency list.
    guess = _guess(words, best_effort=looks_foreign)
    if guess == "en":  # CLD2 favours it, so only a long text can confirm it
        fits_guess = is_long and _listed_share(words, guess) >= _MOSTLY_LISTED
    else:
        fits_guess = len(words) >= _FEW_WORDS and _listed_share(words, guess) >= _NEARLY_ALL_LISTED
    others = () if fits_guess else _USUAL_LATIN
    rivals = dict.fromkeys(("en", guess, *others))
    scores = {code: _likelihood(words, code) for code in rivals if word_frequencies(code)}
    scores["en"] += _ENGLISH_HEAD_START
    best = max(scores, key=scores.__getitem__)

    is_unlisted = guess != UNDETERMINED and guess not in scores and _fits_no_list(words, best)
    if is_unlisted and guess == _guess(words, best_effort=False):
        return guess, False
    has_lead = is_long if best == "en" else scores[best] - scores["en"] >= _CLEAR_LEAD
    return best, guess == best and has_lead


def _fits_no_list(words: list[str], best: str) -> bool:
    """Whether there is room for a language that has no frequency list, such as Swahili."""
    if len(words) < _FEWEST_WORDS_WITHOUT_LIST:
        return False
    if best == "en":  # jargon and formulas are not listed either
        return _listed_share(words, best) < 0.5
    return len(words) > 5 * _FEW_WORDS or _listed_share(words, best) < _MOSTLY_LISTED


def _guess(words: list[str], best_effort: bool) -> str:
    """CLD2's answer. Without `best_effort`, it gives none when it is unsure."""
    _, _, details = pycld2.detect(" ".join(words), isPlainText=True, bestEffort=best_effort)
    return language_code(details[0][1]) or UNDETERMINED


def _likelihood(words: list[str], language: str) -> int:
    """The log of the words' probability in general text of the language, up to a constant."""
    return sum(map(word_frequencies(language).get, words, repeat(_UNLISTED)))


def _listed_share(words: list[str], language: str) -> float:
    return sum(map(word_frequencies(language).__contains__, words)) / len(words)
