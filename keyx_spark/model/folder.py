"""A model: a manifest and the files that it lists, all of them data."""

import functools
import hashlib
import io
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import resources
from typing import TYPE_CHECKING, Any

import numpy as np

from keyx_spark import __version__
from keyx_spark.errors import DataError, UsageError

if TYPE_CHECKING:
    from keyx_spark.model.keyword_classifier import KeywordClassifier

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
KEYWORD_CLASSIFIER = "keywords.json"
TRAINED_ON = "trained-on.npy"
WORDS_FILE, GATE_FILE, RANKER_FILE = "words.json", "gate.json", "ranker.json"
MEMORY_FILE = "memory.npy"
FILE_NAMES = (
    KEYWORD_CLASSIFIER,
    WORDS_FILE,
    GATE_FILE,
    RANKER_FILE,
    MEMORY_FILE,
    TRAINED_ON,
    MANIFEST,
)
_REMEDY = "Copy the folder again, or train the model again."


@dataclass(frozen=True, eq=False)
class Model:
    files: dict[str, bytes]  # with the manifest last, so that it is also written last

    @classmethod
    def create(cls, files: Mapping[str, bytes], **description: Any) -> "Model":
        """A model of these files. The description goes into its manifest."""
        manifest = {
            "format_version": FORMAT_VERSION,
            "keyx_version": __version__,
            **description,
            "files": {name: _digest(content) for name, content in sorted(files.items())},
        }
        manifest["checksum"] = _checksum(manifest)
        return cls({**files, MANIFEST: (json.dumps(manifest, indent=2) + "\n").encode()})

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.files,)  # a broadcast carries the files, never what was built from them

    @functools.cached_property
    def manifest(self) -> dict[str, Any]:
        return json.loads(self.files[MANIFEST])

    @property
    def checksum(self) -> str:
        return self.manifest["checksum"]

    @property
    def has_cascade(self) -> bool:
        return "ranker" in self.manifest["features"]

    @property
    def trained_on(self) -> np.ndarray:
        """Spark's xxhash64 of each training text, sorted."""
        return self.array(TRAINED_ON) if TRAINED_ON in self.files else np.zeros(0, np.int64)

    @functools.cached_property
    def keyword_classifier(self) -> "KeywordClassifier":
        from keyx_spark.model.keyword_classifier import KeywordClassifier

        return KeywordClassifier(self.manifest["classifier"], self.files[KEYWORD_CLASSIFIER])

    def array(self, name: str) -> np.ndarray:
        return np.load(io.BytesIO(self.files[name]), allow_pickle=False)


def array_bytes(array: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return file.getvalue()


@functools.cache
def bundled_model() -> Model:
    folder = resources.files("keyx_spark.model") / "bundled"
    return read_model(str(folder), lambda path: (folder / path.rpartition("/")[2]).read_bytes())


def read_model(folder: str, read_bytes: Callable[[str], bytes]) -> Model:
    """Read a model folder, and refuse one that is damaged or too new."""

    def damaged(cause: str) -> DataError:
        return DataError(f"The model {folder} is damaged: {cause}. {_REMEDY}")

    try:
        manifest_bytes = read_bytes(f"{folder.rstrip('/')}/{MANIFEST}")
    except (FileNotFoundError, NotADirectoryError):
        raise UsageError(
            f"There is no model at {folder}: it has no {MANIFEST}. "
            "Give a folder that `keyx train` wrote."
        ) from None
    try:
        manifest = json.loads(manifest_bytes)
        version = int(manifest["format_version"])
    except (ValueError, KeyError, TypeError):
        raise damaged(f"{MANIFEST} cannot be read") from None
    if version > FORMAT_VERSION:
        raise DataError(
            f"The model {folder} has format version {version}, which is newer than this keyx "
            f"reads ({FORMAT_VERSION}). Upgrade keyx."
        )
    if manifest.get("checksum") != _checksum(manifest):
        raise damaged(f"{MANIFEST} does not match its checksum")

    files = {}
    for name, digest in manifest["files"].items():
        if "/" in name or "\\" in name:
            raise damaged(f"{MANIFEST} lists {name}, which is outside the folder")
        try:
            files[name] = read_bytes(f"{folder.rstrip('/')}/{name}")
        except FileNotFoundError:
            raise damaged(f"{name} is missing") from None
        if _digest(files[name]) != digest:
            raise damaged(f"{name} does not match its checksum")
    return Model({**files, MANIFEST: manifest_bytes})


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _checksum(manifest: Mapping[str, Any]) -> str:
    """Covers the manifest, and through its digests every file."""
    rest = {name: value for name, value in manifest.items() if name != "checksum"}
    return _digest(json.dumps(rest, sort_keys=True).encode())
