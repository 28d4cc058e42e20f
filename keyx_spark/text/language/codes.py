"""One code per language, whatever way a corpus writes its tags."""

import re
from functools import cache, lru_cache

UNDETERMINED = "und"

_LONGEST_TAG = 64
_NO_LANGUAGE = frozenset({"", "auto", "unknown", "nan", "un", "und", "mul", "mis", "zxx"})
# Codes whose word lists and stemmer go by another code.
_SAME_RULES = {"nb": "no", "nn": "no", "fil": "tl"}
# Spares most runs the 60 ms that importing langcodes takes.
_COMMON = frozenset({"ar", "de", "en", "es", "fr", "hi", "it", "ja", "nl", "pl", "pt", "ru", "zh"})


def language_code(tag: str | None) -> str | None:
    """ISO 639-1 code (else 639-3) of a tag such as `pt_BR`, `fre` or `English`; None if unknown."""
    return _code_of(tag[:_LONGEST_TAG]) if tag else None


@lru_cache(maxsize=1024)
def _code_of(tag: str) -> str | None:
    primary = re.split(r"[-_.,;@(\s]", tag.lstrip("\ufeff").strip().casefold(), maxsplit=1)[0]
    if primary in _COMMON:
        return primary
    if primary in _NO_LANGUAGE:
        return None

    import langcodes

    primary = _codes_by_name().get(primary, primary)
    if not re.fullmatch("[a-z]{2,3}", primary) or not langcodes.tag_is_valid(primary):
        return None
    code = langcodes.Language.get(primary).prefer_macrolanguage().language
    return _SAME_RULES.get(code, code) if code else None


@cache
def _codes_by_name() -> dict[str, str]:
    import pycld2

    return {name.casefold(): code for name, code in pycld2.LANGUAGES if len(name) > 3}
