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
from keyx_spark.graph.names import KEYWORD_FEATURES
from keyx_spark.model.trees import read_trees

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
    return _read_files(str(folder), lambda path: (folder / path.rpartition("/")[2]).read_bytes())


def read_model(folder: str, read_bytes: Callable[[str], bytes]) -> Model:
    """Read a model folder, and refuse one that is damaged, too new, or not keyx's own."""
    model = _read_files(folder, read_bytes)
    name = MANIFEST
    try:
        for name in _needed_files(model):
            if not _is_usable(model, name):
                raise ValueError
    except (ValueError, LookupError, TypeError, EOFError):
        raise _damaged(folder, f"{name} is not what `keyx train` writes") from None
    return model


def _needed_files(model: Model) -> list[str]:
    cascade = [WORDS_FILE, GATE_FILE, RANKER_FILE, MEMORY_FILE] if model.has_cascade else []
    return [KEYWORD_CLASSIFIER, *cascade, *([TRAINED_ON] if TRAINED_ON in model.files else [])]


def _is_usable(model: Model, name: str) -> bool:
    """Checksums show that a file is whole. This shows that every document can be scored by it."""
    if name == TRAINED_ON:
        return model.trained_on.ndim == 1 and model.trained_on.dtype == np.int64
    if name == MEMORY_FILE:
        entries = model.array(name)
        counts = np.stack([entries["gold"], entries["expected"]])
        are_counts = bool((np.isfinite(counts) & (counts >= 0)).all())
        return entries.ndim == 1 and entries["key"].dtype == np.uint64 and are_counts
    features = model.manifest["features"][name.removesuffix(".json")]
    is_keywords = name == KEYWORD_CLASSIFIER
    if is_keywords and features != list(KEYWORD_FEATURES):
        return False
    if is_keywords and model.manifest["classifier"] != "xgboost":
        from keyx_spark.model.naive_bayes import NaiveBayes

        return NaiveBayes.from_bytes(model.files[name]).means.shape[2] == len(features)
    return read_trees(model.files[name], continuous=is_keywords).count_of_features == len(features)


def _damaged(folder: str, cause: str) -> DataError:
    return DataError(f"The model {folder} is damaged: {cause}. {_REMEDY}")


def _read_files(folder: str, read_bytes: Callable[[str], bytes]) -> Model:
    damaged = functools.partial(_damaged, folder)
    try:
        manifest_bytes = read_bytes(f"{folder.rstrip('/')}/{MANIFEST}")
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        raise UsageError(
            f"There is no model at {folder}: it has no {MANIFEST}. "
            "Give a folder that `keyx train` wrote."
        ) from None
    try:
        manifest = json.loads(manifest_bytes)
        version = int(manifest["format_version"])
    except (ValueError, KeyError, TypeError, OverflowError):
        raise damaged(f"{MANIFEST} cannot be read") from None
    if version > FORMAT_VERSION:
        raise DataError(
            f"The model {folder} has format version {version}, which is newer than this keyx "
            f"reads ({FORMAT_VERSION}). Upgrade keyx."
        )
    if manifest.get("checksum") != _checksum(manifest):
        raise damaged(f"{MANIFEST} does not match its checksum")
    if not isinstance(manifest.get("files"), dict):
        raise damaged(f"{MANIFEST} lists no files")

    files = {}
    for name, digest in manifest["files"].items():
        if name not in FILE_NAMES:
            raise damaged(f"{MANIFEST} lists {name}, which is no file of a model")
        try:
            files[name] = read_bytes(f"{folder.rstrip('/')}/{name}")
        except (FileNotFoundError, IsADirectoryError):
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
