"""Digests of the package's own files, which tell when compiled code or stored results are stale."""

import functools
import hashlib
import re
from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable

_IMPORT = re.compile(rb"^from keyx_spark\.?([\w.]*) import (.*)", re.MULTILINE)


def module_digest(module: str) -> str:
    """Digest of a module and of every module of the package that it imports, however indirectly."""
    seen: set[str] = set()
    waiting = [module.removeprefix("keyx_spark.")]
    while waiting:
        name = waiting.pop()
        if name not in seen:
            seen.add(name)
            waiting += _read_module(name)[1]
    return hashlib.sha256(b"".join(_read_module(name)[0] for name in sorted(seen))).hexdigest()


def files_digest(*paths: str) -> str:
    """Digest of the named files and folders of the package."""
    digest = hashlib.sha256()
    for path in paths:
        for file in _walk(resources.files("keyx_spark").joinpath(path)):
            digest.update(file.read_bytes())
    return digest.hexdigest()


@functools.cache
def _read_module(name: str) -> tuple[bytes, list[str]]:
    """A module's digest and imports; both are empty for a name that is no module."""
    file = resources.files("keyx_spark").joinpath(name.replace(".", "/") + ".py")
    if not file.is_file():
        return b"", []
    source = file.read_bytes()
    imports = []
    for package, names in _IMPORT.findall(source):
        imports.append(package.decode())
        imports += [f"{package.decode()}.{item}" for item in re.findall(r"\w+", names.decode())]
    return hashlib.sha256(source).digest(), imports


def _walk(item: Traversable) -> Iterator[Traversable]:
    if item.is_file():
        yield item
    elif item.name != "__pycache__":
        for child in sorted(item.iterdir(), key=lambda child: child.name):
            yield from _walk(child)
