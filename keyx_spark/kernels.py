"""How kernels are compiled and cached.

A kernel is a numba function that loops over a whole batch. It cannot allocate: its caller passes
the outputs and the scratch space. That removes reference counting from the loops and halves the
time to compile. Each kernel is called with one signature only, since two can race for one cache
file.
"""

import functools
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.caching import FunctionCache, UserProvidedCacheLocator
from numba.core.types import unliteral
from numba.extending import intrinsic

from keyx_spark.sources import module_digest

Function = TypeVar("Function", bound=Callable[..., Any])
Array = np.ndarray[Any, Any]
Record = Any  # one row of an array of `records`

_config: Any = numba.config
_njit: Any = numba.njit  # its signature omits these options
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, on first use, and keep it on disk."""
    usual = _config.CACHE_LOCATOR_CLASSES
    _config.CACHE_LOCATOR_CLASSES = f"{__name__}.{ContentLocator.__name__}"
    try:
        compiled = _njit(**_OPTIONS)(function)
        if _cache_folder() is not None:
            compiled._cache = QuickCache(function)
        return compiled
    finally:
        _config.CACHE_LOCATOR_CLASSES = usual


def inline(function: Function) -> Function:
    """Compile a function that only kernels call, into each of them."""
    compiled = _njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    # numba would compile it again for each constant argument, which LLVM folds anyway.
    for_types = compiled.get_call_template
    compiled.get_call_template = lambda types, named: for_types([*map(unliteral, types)], named)
    return compiled


def records(**fields: str) -> np.dtype[Any]:
    """A record type. Kernels read `rows[i].name`, and numpy reads `rows["name"]`."""
    return np.dtype(list(fields.items()), align=True)


def _popcount(typing_context: Any, bits: Any) -> Any:
    """The number of set bits of a 64-bit word, as one processor instruction."""
    return numba.int64(numba.uint64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


popcount: Callable[[Any], int] = intrinsic(_popcount)  # type: ignore[assignment]


class QuickCache(FunctionCache):
    """Loads a kernel without first importing all that numba could compile, and scipy with it."""

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        return self._load_overload(signature, target_context)


class ContentLocator(UserProvidedCacheLocator):
    """Files a kernel under the digest of its sources.

    numba's own locators go by path, which changes with each Spark application, cannot cache a
    zipped package in a chosen folder, and miss changes to the files that a kernel imports.
    """

    def __init__(self, function: Any, file: str) -> None:
        self._py_file = file
        self._lineno = function.__code__.co_firstlineno
        self._digest = module_digest(function.__module__)[:20]
        self._cache_path = f"{_cache_folder()}/{self._digest}-{numba.__version__}"

    @classmethod
    def from_function(cls, function: Any, file: str) -> "ContentLocator":
        return cls(function, file)

    def get_source_stamp(self) -> str:
        return self._digest


@functools.cache
def _cache_folder() -> Path | None:
    """The first folder that this user alone can write: the cache holds code that will be run."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for folder in (
        os.environ.get("KEYX_CACHE_DIR"),
        f"{user_cache}/keyx",
        f"{tempfile.gettempdir()}/keyx-{os.getuid()}",
    ):
        if not folder or not os.path.isabs(folder):
            continue
        try:
            os.makedirs(folder, mode=0o700, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        status = os.stat(folder)
        if status.st_uid == os.lstat(folder).st_uid == os.getuid() and not status.st_mode & 0o022:
            return Path(folder)
    return None
