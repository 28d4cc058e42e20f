"""All that decides a document's result, as plain data that a driver can broadcast."""

import dataclasses
import hashlib
import json
import os
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from keyx_spark.errors import UsageError
from keyx_spark.model.folder import Model, bundled_model, read_model
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.sources import files_digest
from keyx_spark.text.language.codes import language_code
from keyx_spark.text.word_lists import WordLists, read_word_lists

_EXTRACTION_SOURCES = (
    *("text", "graph", "methods", "extractor.py", "batching.py", "tables.py", "ragged.py"),
    *("results.py", "model/forest.py", "model/trees.py", "model/naive_bayes.py"),
)
# Libraries whose data or rules decide languages, words, stems and stop words.
_TEXT_LIBRARIES = ("icu4py", "pycld2", "pystemmer", "stopwordsiso", "wordfreq")


@dataclasses.dataclass(frozen=True)
class Recipe:
    settings: ExtractionSettings
    model: Model
    word_lists: WordLists

    @classmethod
    def load(
        cls, settings: ExtractionSettings, read_bytes: Callable[[str], bytes] | None = None
    ) -> "Recipe":
        """Read the model and the word lists that the settings name, and check them."""
        read = read_bytes or (lambda path: Path(os.path.expanduser(path)).read_bytes())
        model = bundled_model() if settings.model is None else read_model(settings.model, read)
        recipe = cls(settings, model, read_word_lists(settings, read))
        if settings.language != "auto" and recipe.language is None:
            raise UsageError(
                f"{settings.language!r} is no language. Give an ISO 639-1 code such as en, or auto."
            )
        if recipe.uses_tagger:
            from keyx_spark.text.tagger import require_tagger

            require_tagger(recipe.language or "en")
        recipe.require_method()
        return recipe

    @property
    def language(self) -> str | None:
        """The language of documents that name none; None if it is to be detected."""
        return language_code(self.settings.language)

    @property
    def uses_tagger(self) -> bool:
        return self.settings.candidates == "nouns-adjectives"

    def require_method(self) -> None:
        if self.settings.method == "cascade" and not self.model.has_cascade:
            raise UsageError(
                "The model was trained without the cascade. "
                "Choose the method supervised, or train it again with the cascade."
            )

    def with_model(self, model: Model) -> "Recipe":
        return dataclasses.replace(self, model=model)

    def with_settings(self, **changes: Any) -> "Recipe":
        """With other values of settings that name no file."""
        return dataclasses.replace(self, settings=dataclasses.replace(self.settings, **changes))

    def fingerprint(self) -> dict[str, str]:
        """Digests by cause. Two recipes with equal ones give equal results."""
        from importlib.metadata import version

        values = dataclasses.asdict(self.settings) | {"language": self.language}
        for name in ("model", *WordLists._fields):  # their content counts, not their path
            del values[name]
        logic = [files_digest(*_EXTRACTION_SOURCES), unicodedata.unidata_version]
        return {
            "model": self.model.checksum,
            "settings": _digest(values),
            "word lists": _digest(self.word_lists),
            "extraction logic": _digest([*logic, *map(version, _TEXT_LIBRARIES)]),
        }


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
