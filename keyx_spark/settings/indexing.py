"""The settings that say how a run changes an index."""

from dataclasses import dataclass

from keyx_spark.errors import UsageError
from keyx_spark.settings.base import SettingGroup, setting


@dataclass(frozen=True)
class IndexingSettings(SettingGroup):
    update: bool = setting(
        False, "The input holds only new and changed documents. The index keeps all the others."
    )
    delete: str | None = setting(
        None, "With update: ids to remove, as a text file of one per line or a table of ids."
    )
    rebuild: bool = setting(False, "Extract every document again, changed or not.")
    max_deleted: float = setting(
        0.5, "Largest share of the index that a run may remove unasked.", minimum=0, maximum=1
    )
    confirm_deletes: bool = setting(False, "Let this run remove more than max_deleted.")
    max_failed: float = setting(
        0.1,
        "Largest share of the input that may end in error; beyond it, nothing is published.",
        minimum=0,
        maximum=1,
    )
    keep_runs: int = setting(3, "How many runs to keep. Older ones are removed.", minimum=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.delete and not self.update:
            raise UsageError(
                "delete needs --update. Without it, a run removes whatever the input lacks."
            )
        if self.rebuild and self.update:
            raise UsageError("rebuild needs the whole corpus as input. Leave out --update.")
