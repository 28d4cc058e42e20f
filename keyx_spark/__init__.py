"""keyx: keywords and keyphrases for every document of a corpus."""

from typing import TYPE_CHECKING, Any

from keyx_spark.errors import DataError, KeyxError, RunError, UsageError

if TYPE_CHECKING:
    from keyx_spark.extractor import Extractor

__version__ = "0.1.0"
__all__ = ["DataError", "Extractor", "KeyxError", "RunError", "UsageError"]


def __getattr__(name: str) -> Any:
    # Importing the extractor loads numba, which a Spark driver and most commands never need.
    if name == "Extractor":
        from keyx_spark.extractor import Extractor

        return Extractor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
