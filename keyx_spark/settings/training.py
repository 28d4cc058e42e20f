"""The settings of `keyx train`."""

from dataclasses import dataclass

from keyx_spark.settings.base import SettingGroup, setting

CLASSIFIERS = ("xgboost", "naive-bayes", "bagged-naive-bayes", "adaboost-naive-bayes")
ADAPTED_BELOW = 1000  # documents


@dataclass(frozen=True)
class TrainingSettings(SettingGroup):
    classifier: str = setting(
        "xgboost", "The keyword classifier of the supervised method.", choices=CLASSIFIERS
    )
    cascade: bool = setting(True, "Also train the cascade, which the default method needs.")
    adapt: bool | None = setting(
        None,
        "Start from the bundled model, or from the one that model names. "
        f"Default: if a model is named, or there are fewer than {ADAPTED_BELOW} documents.",
    )
    max_rows: int = setting(
        3_000_000,
        "Most feature rows that the driver holds at a time. Beyond it, documents are sampled.",
        minimum=1000,
    )
    seed: int = setting(0, "Seed of sampling, SMOTE and the classifiers.", minimum=0, maximum=2**31)
