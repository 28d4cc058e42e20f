"""The settings that decide a document's result."""

from dataclasses import dataclass

from keyx_spark.errors import UsageError
from keyx_spark.settings.base import PathOrEntries, SettingGroup, setting

METHODS = ("cascade", "three-way", "supervised", "textrank", "positionrank", "degext", "kcore")
LONGEST_PHRASE = 12


@dataclass(frozen=True)
class ExtractionSettings(SettingGroup):
    method: str = setting("cascade", "How keywords and keyphrases are chosen.", choices=METHODS)
    model: str | None = setting(None, "A folder that `keyx train` wrote. Default: the bundled one.")
    top_k: int = setting(10, "Most keyphrases per document.", minimum=1, maximum=10_000)
    top_words: int = setting(25, "Most keywords per document.", minimum=1, maximum=10_000)
    threshold: float = setting(
        0.4,
        "Th of the three-way method: the share of words that is accepted, and rejected, outright.",
        minimum=0,
        maximum=0.5,
    )
    language: str = setting(
        "auto", "ISO 639-1 code, or auto to detect it. A row's own language wins."
    )
    min_words: int = setting(1, "Least words per keyphrase.", minimum=1, maximum=LONGEST_PHRASE)
    max_words: int | None = setting(
        None,
        "Most words per keyphrase. Default: 5, or as many as the vocabulary's entries have.",
        minimum=1,
        maximum=LONGEST_PHRASE,
    )
    min_score: float = setting(0.0, "Least score of a keyphrase.", minimum=0, maximum=1)
    candidates: str = setting(
        "auto",
        "Which words may be keywords: the method's own choice, or only nouns and adjectives, "
        "which needs the tagger extra.",
        choices=("auto", "nouns-adjectives"),
    )
    stop_words: PathOrEntries = setting(None, "File of stop words that replace the built-in ones.")
    extra_stop_words: PathOrEntries = setting(
        None, "File of stop words to add to the built-in ones."
    )
    blocked: PathOrEntries = setting(None, "File of phrases never to return. Longer ones stay.")
    protected: PathOrEntries = setting(None, "File of terms that are never split.")
    synonyms: PathOrEntries = setting(
        None,
        "File with one concept per line, its wordings split by commas. The first gives the key.",
    )
    vocabulary: PathOrEntries = setting(None, "File of the only phrases that may be returned.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_words is not None and self.min_words > self.max_words:
            raise UsageError(
                f"min_words ({self.min_words}) is above max_words ({self.max_words}). "
                "Lower the one or raise the other."
            )
