"""The corpora that the bundled model learns from."""

import hashlib
import json
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

ROOT = Path(__file__).resolve().parent.parent
Document = dict[str, Any]

EVERYDAY = "everyday"
# Each corpus is weighed as one, whatever its files.
TRAINING = {
    "hulth2003": ("hulth2003.train", "hulth2003.dev"),
    "semeval2010": ("semeval2010.train",),
    "krapivin2009": ("krapivin2009.train", "krapivin2009.dev"),
    "duc2001": ("duc2001.dev",),
    "wikinews-fr": ("wikinews-fr.dev",),
    "bn-pt": ("bn-pt.dev",),
    EVERYDAY: (EVERYDAY,),
}
PAPER_1_TRAINING = ("hulth2003.train", "semeval2010.train")


def path_of(folder: Path, name: str) -> Path:
    return (
        Path(__file__).with_name(f"{name}.jsonl")
        if name == EVERYDAY
        else folder / f"{name}.parquet"
    )


def read_documents(folder: Path, *names: str) -> list[Document]:
    """The documents in a fixed random order, each with a `hash` of its text."""
    documents: list[Document] = []
    for name in names:
        path = path_of(folder, name)
        if name == EVERYDAY:
            documents += map(json.loads, path.read_text("utf-8").splitlines())
        else:
            documents += pq.read_table(path).to_pylist()
    for document in documents:
        digest = hashlib.sha256(document["text"].encode()).digest()
        document["hash"] = int.from_bytes(digest[:8], "big", signed=True)
    return sorted(documents, key=lambda document: document["hash"])
