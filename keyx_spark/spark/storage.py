"""Small files and folders on the local disk or any Hadoop file system."""

import contextlib
import errno
import os
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keyx_spark.errors import UsageError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

AnyPath = str | os.PathLike[str]


def needs_hadoop(path: AnyPath) -> bool:
    """Whether the path names a file system other than the local disk."""
    return re.match(r"(?!file:)[A-Za-z][\w+.-]+:/", os.fspath(path)) is not None


def literal(path: str) -> str:
    """The path as Spark's readers must be given it, since they take any path for a glob."""
    return re.sub(r"([\\*?\[\]{}])", r"\\\1", path)


class Storage:
    """Paths mean what they mean to Spark: without a scheme, they are on its default file system.

    Without a session, only the local disk can be reached. Local files never go through Hadoop,
    which has no links and leaves a checksum file beside each file.
    """

    def __init__(self, spark: "SparkSession | None" = None) -> None:
        self._default_is_local = True
        self._hadoop: Any = None
        if spark is not None:
            session: Any = spark
            self._hadoop = session._jvm.org.apache.hadoop.fs
            self._conf = session._jsparkSession.sessionState().newHadoopConf()
            self._default_is_local = self._conf.get("fs.defaultFS", "file:").startswith("file:")

    def local_path(self, path: AnyPath) -> Path | None:
        """Where the path is on the local disk, or None if it is elsewhere."""
        path = os.fspath(path)
        if path.startswith("file:"):
            return Path(os.path.abspath(re.sub(r"^file:(//(localhost)?(?=/))?", "", path)))
        if needs_hadoop(path) or not self._default_is_local:
            return None
        return Path(os.path.abspath(os.path.expanduser(path)))

    def resolve(self, path: AnyPath) -> str:
        """The one full name of a path, with its scheme, and with local links followed."""
        if local := self.local_path(path):
            return f"file:{local.resolve()}"
        system, remote = self._remote(path)
        return system.makeQualified(remote).toString().rstrip("/")

    def exists(self, path: AnyPath) -> bool:
        if local := self.local_path(path):
            return local.exists()
        system, remote = self._remote(path)
        return system.exists(remote)

    def is_folder(self, path: AnyPath) -> bool:
        if local := self.local_path(path):
            return local.is_dir()
        system, remote = self._remote(path)
        return system.isDirectory(remote)

    def list(self, path: AnyPath) -> list[str]:
        """The sorted names in a folder; none if there is no such folder."""
        if not self.is_folder(path):
            return []
        if local := self.local_path(path):
            with contextlib.suppress(FileNotFoundError):
                return sorted(os.listdir(local))
            return []
        system, remote = self._remote(path)
        return sorted(status.getPath().getName() for status in system.listStatus(remote))

    def read_bytes(self, path: AnyPath) -> bytes:
        """A file's content. Raises FileNotFoundError or IsADirectoryError, as `open` does."""
        if local := self.local_path(path):
            return local.read_bytes()
        system, remote = self._remote(path)
        if not system.isFile(remote):
            code = errno.EISDIR if system.exists(remote) else errno.ENOENT
            raise OSError(code, os.strerror(code), os.fspath(path))
        with contextlib.closing(system.open(remote)) as stream:
            return bytes(stream.readAllBytes())

    def write_bytes(self, path: AnyPath, content: bytes) -> None:
        """Create or replace a file, and the folders above it."""
        if local := self.local_path(path):
            local.parent.mkdir(parents=True, exist_ok=True)
            with local.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            return
        system, remote = self._remote(path)
        with contextlib.closing(system.create(remote, True)) as stream:
            stream.write(content)

    def rename(self, source: AnyPath, target: AnyPath) -> None:
        """Give a file a name that is not in use. Under it, the file appears whole or not at all."""
        if local := self.local_path(source):
            local.rename(str(self.local_path(target)))
            return
        system, remote = self._remote(source)
        if not system.rename(remote, self._remote(target)[1]):
            raise OSError(errno.EIO, f"Could not rename it to {target}", os.fspath(source))

    def delete(self, path: AnyPath) -> None:
        """Remove a file, or a folder with all in it, if it is there. Links are not followed."""
        if local := self.local_path(path):
            with contextlib.suppress(FileNotFoundError):
                if local.is_dir() and not local.is_symlink():
                    shutil.rmtree(local)
                else:
                    local.unlink()
            return
        system, remote = self._remote(path)
        system.delete(remote, True)

    def _remote(self, path: AnyPath) -> tuple[Any, Any]:
        """Hadoop's file system and path objects."""
        if self._hadoop is None:
            raise UsageError(f"{path} is not on the local disk, so it needs a Spark session.")
        remote = self._hadoop.Path(os.fspath(path))
        return remote.getFileSystem(self._conf), remote
