"""Removing old runs and what killed runs left, and nothing else."""

import json
import os
import re
import socket
from datetime import UTC, datetime, timedelta
from typing import Any

from keyx_spark.spark.runs import MANIFEST, Runs, run_number

# An unfinished run's run.json, under the name it has until the run is published.
DRAFT = "_draft.json"
START_FORMAT = "%Y%m%dT%H%M%SZ"
_LONGEST_RUN = timedelta(days=7)
_SPARK_FILE = re.compile(
    r"\.?(part-\d+-.*\.parquet|_SUCCESS)(\.crc)?|_temporary|__magic.*|_(started|committed)_\d+"
)


def this_writer() -> dict[str, Any]:
    return {"host": socket.gethostname(), "pid": os.getpid()}


def prune(runs: Runs, keep: int) -> None:
    """Keep the newest `keep` runs, the runs in progress, and the runs that those build on."""
    started = runs.started()
    complete = list(filter(runs.is_complete, started))
    newest = run_number(complete[-1])
    in_use = set()
    for run_id in started:
        if run_id in complete:
            continue
        # Only a run whose place has been taken is removed: it can never be published.
        if run_number(run_id) <= newest and _is_abandoned(runs, run_id):
            remove_run(runs, run_id)
        else:
            in_use.add(run_number(run_id) - 1)
    for run_id in complete[:-keep]:
        if run_number(run_id) not in in_use:
            remove_run(runs, run_id)


def remove_run(runs: Runs, run_id: str) -> None:
    """Remove a run's own files. Any that someone else put among them stay."""
    storage, folder = runs.storage, runs.folder(run_id)
    storage.delete(f"{folder}/{MANIFEST}")  # first, so that no reader finds half a run
    for table in storage.list(folder):
        names = storage.list(f"{folder}/{table}")
        own = list(filter(_SPARK_FILE.fullmatch, names))
        if own == names and storage.is_folder(f"{folder}/{table}"):
            storage.delete(f"{folder}/{table}")
        else:
            for name in own:
                storage.delete(f"{folder}/{table}/{name}")
    storage.delete(f"{folder}/{DRAFT}")
    if not storage.list(folder):
        storage.delete(folder)


def _is_abandoned(runs: Runs, run_id: str) -> bool:
    try:
        writer = json.loads(runs.storage.read_bytes(f"{runs.folder(run_id)}/{DRAFT}"))["writer"]
    except FileNotFoundError:
        return not runs.is_complete(run_id)
    except (ValueError, KeyError):  # it is being written just now
        writer = None
    if writer and writer["host"] == socket.gethostname() and not _is_alive(writer["pid"]):
        return True
    start = datetime.strptime(run_id.split("-")[1], START_FORMAT).replace(tzinfo=UTC)
    return datetime.now(UTC) - start > _LONGEST_RUN


def _is_alive(pid: int) -> bool:
    try:
        if os.name == "posix":  # elsewhere, any signal ends the process
            os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True
