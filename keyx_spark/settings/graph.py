"""The settings of `keyx graph`."""

from dataclasses import dataclass

from keyx_spark.settings.base import SettingGroup, setting


@dataclass(frozen=True)
class GraphSettings(SettingGroup):
    topics: int | None = setting(
        None,
        "How many topics to find. Default: as many as the corpus shows.",
        minimum=2,
        maximum=200,
    )
    topic_sample: int = setting(
        20_000,
        "About how many documents of a larger corpus the topics are learnt from.",
        minimum=100,
        maximum=200_000,
    )
    neighbours: int = setting(10, "Most related phrases per phrase.", minimum=1, maximum=100)
    min_shared: int | None = setting(
        None,
        "Least documents that two related phrases share. "
        "Default: 1 up to 5,000 documents, rising to 6 at a million.",
        minimum=1,
    )
    merge_acronyms: bool = setting(True, "Merge an acronym with its expansion, if it has only one.")
