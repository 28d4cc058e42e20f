"""The settings that say how a corpus is read."""

import codecs
from dataclasses import dataclass

from keyx_spark.errors import UsageError
from keyx_spark.settings.base import SettingGroup, setting

FORMATS = ("auto", "parquet", "json", "csv", "text")
OPTION_ALIASES = {"delimiter": "sep", "charset": "encoding"}


def check_encoding(name: str) -> None:
    try:
        codecs.lookup(name)
    except LookupError:
        raise UsageError(f"Unknown encoding {name!r}. Try windows-1252 or utf-16.") from None


@dataclass(frozen=True)
class CorpusSettings(SettingGroup):
    id_col: str = setting("id", "Column that identifies a document.")
    text_col: str = setting("text", "Column that holds the text.")
    title_col: str | None = setting(None, "Column of titles, to analyse before the text.")
    language_col: str | None = setting(
        None, "Column of language codes; '' for none. Default: `language`, if there is one."
    )
    keyphrases_col: str = setting("keyphrases", "Column of gold keyphrases.")
    keyphrase_delimiter: str | None = setting(
        None,
        "What separates gold keyphrases that are one string. Default: semicolons, bars and line "
        "breaks, or commas in a corpus that has none of those.",
    )
    format: str = setting(
        "auto", "Format of the input. With auto, the files' names tell.", choices=FORMATS
    )
    reader_option: tuple[str, ...] = setting(
        (), "NAME=VALUE for Spark's reader, such as encoding=windows-1252. May be repeated."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for option in self.reader_option:
            if "=" not in option:
                raise UsageError(f"reader_option must read NAME=VALUE, not {option!r}.")
        check_encoding(self.reader_options().get("encoding", "utf-8"))
        if self.keyphrase_delimiter == "":
            raise UsageError("keyphrase_delimiter is empty. Give one, or leave the setting out.")

    def reader_options(self) -> dict[str, str]:
        """Names are in lower case, since Spark ignores their case."""
        pairs = (option.partition("=") for option in self.reader_option)
        options = {name.strip().lower(): value for name, _, value in pairs}
        return {OPTION_ALIASES.get(name, name): value for name, value in options.items()}
