"""Publishing needs no Spark, so these tests can afford many processes and many deaths."""

import itertools
import json
import os
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from keyx_spark.errors import DataError, UsageError
from keyx_spark.spark.election import Election
from keyx_spark.spark.publishing import OvertakenError, new_run, overlaps
from keyx_spark.spark.runs import Runs
from keyx_spark.spark.storage import Storage


def publish(runs, keep=3, **details):
    with new_run(runs) as draft:
        runs.storage.write_bytes(f"{draft.path}/documents/part-0-a.parquet", b"rows")
        return draft.publish(details, keep)


@pytest.fixture
def root(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def runs(root):
    return Runs(Storage(), root)


def test_runs_form_a_chain_and_latest_links_to_its_end(runs, root):
    first, second, third = (publish(runs) for _ in range(3))
    assert [first.previous, second.previous, third.previous] == [None, first.id, second.id]
    assert os.readlink(root / "latest") == f"runs/{third.id}"


def test_a_failed_run_leaves_nothing(runs, root):
    with pytest.raises(ZeroDivisionError), new_run(runs):
        print(1 / 0)
    assert not root.exists()
    good = publish(runs)
    with pytest.raises(ZeroDivisionError), new_run(runs):
        print(1 / 0)
    assert os.listdir(root / "runs") == [good.id]


def test_pruning_spares_what_keyx_did_not_write(runs, root):
    old = root / "runs" / publish(runs).id
    notes = [old / "notes.txt", old / "documents" / "mine.csv", root / "runs" / "copy" / "run.json"]
    for note in notes:
        note.parent.mkdir(exist_ok=True)
        note.write_text("mine")
    publish(runs, keep=1)
    newest = publish(runs, keep=1)
    assert runs.ids() == [newest.id]
    left = {path for path in (root / "runs").rglob("*") if path.is_file()}
    assert {path for path in left if newest.id not in path.parts} == set(notes)


def test_pruning_spares_a_run_in_progress_and_the_run_it_reads(runs):
    base = publish(runs)
    with new_run(runs) as slow:
        publish(runs, keep=1)
        newest = publish(runs, keep=1)
        assert runs.ids() == [base.id, newest.id]
        assert slow.id in runs.started()
        with pytest.raises(OvertakenError):
            slow.publish({}, 1)
    last = publish(runs, keep=1)
    assert runs.started() == [last.id]


def test_another_machines_unfinished_run_goes_only_when_old(runs, root):
    today = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    recent, old = f"000001-{today}-aaaaaaaa", "000001-20010101T000000Z-bbbbbbbb"
    for run_id in (recent, old):
        content = json.dumps({"writer": {"host": "elsewhere", "pid": 2**22 + 1}})
        runs.storage.write_bytes(root / "runs" / run_id / "_draft.json", content.encode())
    published = publish(runs)
    assert set(runs.started()) == {recent, published.id}


@pytest.mark.parametrize("name", ["thesis.docx", "runs/experiment/log", "latest/run.json"])
def test_a_folder_with_other_files_is_refused(runs, root, name):
    runs.storage.write_bytes(root / name, b"mine")
    with pytest.raises(UsageError, match="did not write"):
        publish(runs)
    assert [path for path in root.rglob("*") if path.is_file()] == [root / name]


def test_an_index_is_not_a_graph(runs, root):
    publish(runs)
    with pytest.raises(UsageError, match="written by `keyx index`"):
        publish(Runs(Storage(), root, "graph"))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("/data/index", True),
        ("/data", True),
        ("/", True),
        ("/data/index/runs/1", True),
        ("/data/*", True),
        ("/data/{corpus,ind?x}/*.parquet", True),
        ("/data/[a-z]ndex", True),
        ("/data/*.parquet", False),
        ("/data/index2", False),
        ("/data/corpus/index", False),
    ],
)
def test_overlap(pattern, expected):
    assert overlaps(f"file:{pattern}", "file:/data/index") is expected


def test_overlap_through_a_link_is_refused(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "link").symlink_to("corpus")
    runs = Runs(Storage(), tmp_path / "link" / "index")
    with pytest.raises(UsageError, match="overlaps"), new_run(runs, [tmp_path / "corpus"]):
        pass


@pytest.mark.parametrize(
    ("content", "message"), [('{"format_version": 2}', "Upgrade keyx"), ("{", "is damaged")]
)
def test_a_newer_or_damaged_manifest_is_refused(runs, root, content, message):
    publish(runs)
    (root / "latest" / "run.json").write_text(content)
    with pytest.raises(DataError, match=message):
        runs.open()
    with pytest.raises(DataError, match=message):
        publish(runs)


class Jittery(Storage):
    """Pauses at random before each write and listing, so that threads interleave in many ways."""

    def write_bytes(self, path, content):
        time.sleep(random.random() / 500)
        super().write_bytes(path, content)

    def list(self, path):
        time.sleep(random.random() / 500)
        return super().list(path)


def test_every_voter_learns_the_same_winner(tmp_path):
    def vote(seat, candidate):
        barrier.wait()
        return Election(Jittery(), str(tmp_path), seat).decide(candidate)

    barrier = threading.Barrier(3)
    with ThreadPoolExecutor(3) as pool:
        for seat in range(6):
            assert len(set(pool.map(vote, [seat] * 3, "abc"))) == 1


def test_racing_writers_lose_no_update(root):
    def add(item):
        while True:
            try:
                with new_run(Runs(Jittery(), root)) as draft:
                    items = draft.previous.manifest["items"] if draft.previous else []
                    return draft.publish({"items": [*items, item]}, keep=2)
            except OvertakenError:
                continue

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(add, range(9)))
    newest = Runs(Storage(), root).open()
    # A writer whose run was pruned before it could look adds its item again.
    assert set(newest.manifest["items"]) == set(range(9))
    assert os.readlink(root / "latest") == f"runs/{newest.id}"


KILLED_WRITER = """
import os, signal, sys
from keyx_spark.spark.runs import Runs
from keyx_spark.spark.publishing import new_run
from keyx_spark.spark.storage import Storage

steps = int(sys.argv[2])
def die_before_a_change(event, arguments):
    global steps
    changes = ("os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.symlink")
    if event in changes or (event == "open" and arguments[1] == "w"):
        steps -= 1
        if steps < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(die_before_a_change)

runs = Runs(Storage(), sys.argv[1])
with new_run(runs) as draft:
    runs.storage.write_bytes(f"{draft.path}/documents/part-0-a.parquet", b"rows")
    draft.publish({}, keep=1)
"""


def test_a_writer_may_be_killed_before_any_change_to_the_disk(tmp_path):
    survivors = set()
    for step in itertools.count():
        root = tmp_path / str(step)
        runs = Runs(Storage(), root)
        before = publish(runs)
        command = [sys.executable, "-c", KILLED_WRITER, root, str(step)]
        if (code := subprocess.run(command).returncode) == 0:
            break
        assert code == -9
        seen = runs.open()
        survivors.add("old" if seen == before else "new")
        for folder in (Path(seen.path.removeprefix("file:")), root / "latest"):
            assert (folder / "run.json").exists()
            assert (folder / "documents" / "part-0-a.parquet").read_bytes() == b"rows"

        after = publish(runs, keep=1)
        assert os.readlink(root / "latest") == f"runs/{after.id}"
        assert os.listdir(root / "runs") == [after.id]
    assert survivors == {"old", "new"}
