"""Writing a run, so that readers see all of it or none, whoever else writes and whatever dies."""

import contextlib
import errno
import json
import os
import re
import secrets
import warnings
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from keyx_spark import __version__
from keyx_spark.errors import RunError, UsageError
from keyx_spark.spark.election import Election
from keyx_spark.spark.pruning import DRAFT, START_FORMAT, prune, remove_run, this_writer
from keyx_spark.spark.runs import FORMAT_VERSION, MANIFEST, RUN_ID, Run, Runs, run_number
from keyx_spark.spark.storage import AnyPath

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_BALLOTS = ".ballots"
# Beside keyx's own entries: hidden files, and what file systems and their browsers leave.
_EXPECTED_ENTRY = re.compile(r"runs|latest|\..*|lost\+found|Thumbs\.db|.*_\$folder\$")


class OvertakenError(RunError):
    """Another run was published after this one had started."""


class Draft:
    """A run being written, on top of `previous`. It exists for readers only once published."""

    def __init__(self, runs: Runs, previous: Run | None) -> None:
        self.previous = previous
        self.previous_id = previous.id if previous else None
        self.stands_for_election = False
        self._runs = runs
        self._start = datetime.now(UTC)
        number = run_number(self.previous_id) + 1
        self.id = f"{number:06d}-{self._start:{START_FORMAT}}-{secrets.token_hex(4)}"
        self.path = runs.folder(self.id)
        self._manifest: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "kind": runs.kind,
            "id": self.id,
            "previous": self.previous_id,
            "keyx_version": __version__,
            "writer": this_writer(),
            "started": self._start.isoformat(timespec="seconds"),
        }
        self._schemas: dict[str, Any] = {}

    def save(self) -> None:
        content = json.dumps(self._manifest, indent=2) + "\n"
        self._runs.storage.write_bytes(f"{self.path}/{DRAFT}", content.encode())

    def write(self, table: str, rows: "DataFrame", dictionaries: bool = True) -> None:
        writer = rows.write
        if not dictionaries:
            writer = writer.option("parquet.enable.dictionary", False)
        try:
            writer.parquet(f"{self.path}/{table}")
        except KeyboardInterrupt:
            rows.sparkSession.sparkContext.cancelAllJobs()  # or tasks write on as the draft goes
            raise
        self._schemas[table] = rows.schema.jsonValue()

    def read(self, spark: "SparkSession", table: str) -> "DataFrame":
        """A table that this draft has written."""
        return Run(self.id, self.path, {"tables": self._schemas}).read(spark, table)

    def publish(self, details: dict[str, Any], keep: int) -> Run:
        """Make this the newest run, with `details` in its run.json, and prune to `keep` runs."""
        finished = datetime.now(UTC).isoformat(timespec="seconds")
        self._manifest |= {"finished": finished, **details, "tables": self._schemas}
        self.save()
        self.stands_for_election = True
        _elect(self._runs, self.previous_id, self.id)
        if not self._runs.is_complete(self.id):
            self.stands_for_election = False
            raise OvertakenError(
                f"Another run was published to {self._runs.name} while this one worked, so this "
                "one was not, and the other's documents stand. Run again to build on it."
            )
        try:
            prune(self._runs, keep)
        except Exception as error:  # the run is published, and the next one prunes again
            warnings.warn(f"Old runs could not be removed: {error}", stacklevel=2)
        return Run(self.id, self.path, self._manifest)


@contextlib.contextmanager
def new_run(runs: Runs, inputs: Iterable[AnyPath] = ()) -> Iterator[Draft]:
    """A draft of the next run, which is removed if the block does not publish it."""
    _refuse_overlap(runs, inputs)
    _refuse_foreign_files(runs)
    existed = runs.storage.exists(runs.root)
    # A writer that was killed in the act of publishing left a whole run, which may have won.
    latest_id = runs.latest_id()
    if leader := _election(runs, latest_id).leader():
        _elect(runs, latest_id, leader)

    draft = Draft(runs, runs.latest())
    try:
        draft.save()
        yield draft
    except OSError as error:
        is_ours = str(error.filename).startswith(runs.root.removeprefix("file:"))
        if not is_ours and error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise RunError(
            f"Could not write to {runs.name}: {error.strerror}. Check its space and permissions."
        ) from error
    finally:
        if not draft.stands_for_election:
            with contextlib.suppress(Exception):  # pruning removes what is left
                remove_run(runs, draft.id)
                if not existed and (root := runs.storage.local_path(runs.root)):
                    (root / "runs").rmdir()
                    root.rmdir()


def _election(runs: Runs, previous_id: str | None) -> Election:
    return Election(runs.storage, f"{runs.root}/{_BALLOTS}", run_number(previous_id) + 1)


def _elect(runs: Runs, previous_id: str | None, candidate: str) -> None:
    """Publish the one run that follows `previous_id`, be it `candidate` or a rival."""
    election = _election(runs, previous_id)
    winner = election.decide(candidate)
    # Ballots are cleared once a winner is published, so an election held after that is void.
    if runs.latest_id() == previous_id:
        folder = runs.folder(winner)
        try:
            runs.storage.rename(f"{folder}/{DRAFT}", f"{folder}/{MANIFEST}")
        except Exception:
            if runs.latest_id() == previous_id:  # else a rival has just done the same
                raise
    _link_latest(runs)
    election.clear()


def _link_latest(runs: Runs) -> None:
    root = runs.storage.local_path(runs.root)
    linked = None
    # Looking again after the swap keeps a slow writer from leaving the link on an older run.
    while root and (newest := runs.latest_id()) not in (linked, None):
        link = root / f".latest-{secrets.token_hex(4)}"
        try:
            link.symlink_to(f"runs/{newest}", target_is_directory=True)
        except OSError as error:
            if error.errno in (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS):
                return  # a disk without links
            raise
        os.replace(link, root / "latest")
        linked = newest


def _refuse_overlap(runs: Runs, inputs: Iterable[AnyPath]) -> None:
    for path in inputs:
        if overlaps(runs.storage.resolve(path), runs.root):
            raise UsageError(
                f"{runs.name} overlaps the input {path}. Give a folder outside the input."
            )


def overlaps(pattern: str, folder: str) -> bool:
    """Whether a path or glob can match the folder, something in it, or a folder above it."""
    return all(
        part == name or re.fullmatch(_glob_as_regex(part), name)
        for part, name in zip(pattern.rstrip("/").split("/"), folder.split("/"), strict=False)
    )


def _glob_as_regex(glob: str) -> str:
    """Hadoop's glob syntax, with any [set] taken to match any one character."""

    def translate(match: re.Match[str]) -> str:
        token = match[0]
        if len(token) > 1 and token[0] == "{":
            return f"(?:{'|'.join(map(_glob_as_regex, token[1:-1].split(',')))})"
        if len(token) > 1 and token[0] == "[":
            return "."
        return {"*": ".*", "?": "."}.get(token, re.escape(token[-1]))

    return re.sub(r"(?s)\\.|\{[^{}]*\}|\[[^\]]+\]|.", translate, glob)


def _refuse_foreign_files(runs: Runs) -> None:
    storage = runs.storage
    if storage.exists(runs.root) and not storage.is_folder(runs.root):
        raise UsageError(f"{runs.name} is a file. Give a new or empty folder.")
    names = storage.list(runs.root)
    foreign = [name for name in names if not _EXPECTED_ENTRY.fullmatch(name)]
    if "runs" in names and not runs.started():
        inside = storage.list(f"{runs.root}/runs")
        foreign += [f"runs/{name}" for name in inside if name[0] != "." and not RUN_ID.match(name)]
    root = storage.local_path(runs.root)
    if root and "latest" in names and not (root / "latest").is_symlink():
        foreign.append("latest")
    if foreign:
        shown = ", ".join(foreign[:3]) + (", …" if len(foreign) > 3 else "")
        raise UsageError(
            f"{runs.name} holds files that keyx did not write ({shown}). "
            "Move them, or give a new or empty folder."
        )
