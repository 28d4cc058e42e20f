"""Which language a text is in."""

import re

import pycld2

from keyx_spark.text.language.codes import language_code


def detect_languages(texts: list[str]) -> list[str]:
    """The code of each text's language."""
    return [_detect(text) for text in texts]


def _detect(text: str) -> str:
    start = max(0, len(text) // 2 - 150)
    sample = " ".join(re.findall(r"\w+", text[start : start + 300]))
    return language_code(pycld2.detect(sample)[2][0][1]) or "en"
