"""Writes a model folder on any file system, without harming what is there."""

import uuid

from keyx_spark.errors import UsageError
from keyx_spark.model.folder import FILE_NAMES, MANIFEST, Model
from keyx_spark.spark.storage import Storage

_STAGED, _REPLACED = ".keyx-new-", ".keyx-old-"


def check_model_folder(storage: Storage, folder: str) -> None:
    """Refuse a path that holds anything but an earlier model."""
    if storage.exists(folder) and not storage.is_folder(folder):
        raise UsageError(f"{folder} is a file. Give a folder for the model.")
    names = storage.list(folder)
    # Names alone prove nothing: a user may have a keywords.json or a manifest.json too.
    is_ours = any(name.startswith((_STAGED, _REPLACED)) for name in names) or (
        MANIFEST in names and b'"keyx_version"' in storage.read_bytes(f"{folder}/{MANIFEST}")
    )
    foreign = [n for n in names if not n.startswith(".") and not (is_ours and n in FILE_NAMES)]
    if foreign:
        raise UsageError(
            f"{folder} holds files that are not a model's, such as {foreign[0]}. "
            "Give a new or empty folder."
        )


def write_model(storage: Storage, folder: str, model: Model) -> None:
    """Replace an earlier model only when every new file is written. A failure puts it back."""
    check_model_folder(storage, folder)
    folder, attempt = folder.rstrip("/"), uuid.uuid4().hex
    new, old = (f"{folder}/{kind}{attempt}-" for kind in (_STAGED, _REPLACED))
    present = storage.list(folder)
    # The manifest leaves first and arrives last, so that it never stands beside the wrong files.
    moves = [(f"{folder}/{name}", old + name) for name in FILE_NAMES[::-1] if name in present]
    moves += [(new + name, f"{folder}/{name}") for name in FILE_NAMES if name in model.files]
    done = []
    try:
        for name, content in model.files.items():
            storage.write_bytes(new + name, content)
        for source, target in moves:
            storage.rename(source, target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            storage.rename(target, source)
        for name in model.files:
            storage.delete(new + name)
        raise
    for name in storage.list(folder):
        if name.startswith((_STAGED, _REPLACED)):  # also what a killed run left
            storage.delete(f"{folder}/{name}")
