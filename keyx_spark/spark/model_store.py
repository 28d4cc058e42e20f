"""Writes a model folder on any file system, without harming what is there."""

import os
import uuid

from keyx_spark.errors import UsageError
from keyx_spark.model.folder import FILE_NAMES, Model
from keyx_spark.spark.storage import Storage

_STAGED = ".new-"


def check_model_folder(storage: Storage, folder: str) -> None:
    """Refuse a path that holds anything but an earlier model."""
    if storage.exists(folder) and not storage.is_folder(folder):
        raise UsageError(f"{folder} is a file. Give a folder for the model.")
    foreign = [
        name for name in storage.list(folder) if not name.startswith(".") and name not in FILE_NAMES
    ]
    if foreign:
        raise UsageError(
            f"{folder} holds files that are not a model's, such as {foreign[0]}. "
            "Give a new or empty folder."
        )


def write_model(storage: Storage, folder: str, model: Model) -> None:
    """Replace an earlier model only when every new file is written, so that a full disk keeps it."""
    check_model_folder(storage, folder)
    folder, prefix = folder.rstrip("/"), f"{_STAGED}{uuid.uuid4().hex}-"
    try:
        for name, content in model.files.items():
            storage.write_bytes(f"{folder}/{prefix}{name}", content)
        for name in FILE_NAMES:
            if name not in model.files or not storage.local_path(folder):
                storage.delete(f"{folder}/{name}")  # only a local rename replaces its target
            if name in model.files:
                storage.rename(f"{folder}/{prefix}{name}", f"{folder}/{name}")
    finally:
        for name in storage.list(folder):
            if name.startswith(_STAGED):
                storage.delete(os.path.join(folder, name))
