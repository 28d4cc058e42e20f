"""The public corpora."""

from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq

from keyx_spark.errors import UsageError


class Corpus(NamedTuple):
    ids: list[str]
    texts: list[str]
    languages: list[str]
    gold: list[list[str]]


def read_corpora(folder: Path, *names: str) -> Corpus:
    """The files NAME.parquet as one corpus."""
    paths = [folder / f"{name}.parquet" for name in names]
    for path in paths:
        if not path.is_file():
            raise UsageError(f"{path} is missing. docs/reproduction.md says where to get it.")
    table = pq.read_table(paths, columns=["id", "text", "language", "keyphrases"])
    return Corpus(*table.to_pydict().values())
