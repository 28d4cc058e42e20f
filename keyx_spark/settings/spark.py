"""The settings of the Spark session that a command starts."""

import re
from dataclasses import dataclass

from keyx_spark.errors import UsageError
from keyx_spark.settings.base import SettingGroup, setting


@dataclass(frozen=True)
class SparkSettings(SettingGroup):
    master: str | None = setting(
        None, "Spark master, such as local[4]. Default: every local core. spark-submit's wins."
    )
    driver_memory: str | None = setting(
        None, "Memory of Spark's driver, such as 4g. Default: 2g, more with many cores."
    )
    spark_conf: tuple[str, ...] = setting((), "A Spark setting, as NAME=VALUE. May be repeated.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.driver_memory and not re.fullmatch(r"(?i)\d+[mgt]", self.driver_memory):
            raise UsageError(
                f"driver_memory must be a size such as 4g or 1500m, not {self.driver_memory!r}."
            )
        for entry in self.spark_conf:
            if not re.match(r"spark\.[^=\s]+=", entry):
                raise UsageError(f"spark_conf must read spark.NAME=VALUE, not {entry!r}.")

    def conf(self) -> dict[str, str]:
        """These settings under Spark's names."""
        named = {"spark.master": self.master, "spark.driver.memory": self.driver_memory}
        given = dict(entry.split("=", 1) for entry in self.spark_conf)
        return given | {name: value for name, value in named.items() if value}
