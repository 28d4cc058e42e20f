import os
import tempfile

import numpy as np
import pytest

from keyx_spark import kernels, sources
from keyx_spark.kernels import kernel, popcount

find_cache_folder = kernels._cache_folder.__wrapped__


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.setenv("KEYX_CACHE_DIR", str(tmp_path / "chosen"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_the_chosen_cache_folder_is_made_private(folders):
    assert find_cache_folder() == folders / "chosen"
    assert (folders / "chosen").stat().st_mode & 0o077 == 0


def test_a_folder_that_others_can_write_is_passed_over(folders):
    (folders / "chosen").mkdir()
    (folders / "chosen").chmod(0o777)
    assert find_cache_folder() == folders / "user" / "keyx"


def test_the_temporary_folder_is_the_last_resort(folders):
    (folders / "chosen").touch()
    (folders / "user").touch()
    assert find_cache_folder() == folders / f"keyx-{os.getuid()}"


def test_a_kernel_runs_without_any_cache_folder(monkeypatch):
    monkeypatch.setattr(kernels, "_cache_folder", lambda: None)
    count_bits = kernel(lambda words: popcount(words[0]))
    assert count_bits(np.array([2**63 + 5], np.uint64)) == 3


@pytest.mark.parametrize(("edited", "is_stale"), [("text.gap", True), ("graph.truss", False)])
def test_a_kernel_is_stale_when_a_file_that_it_imports_changes(monkeypatch, edited, is_stale):
    before, read_module = sources.module_digest("keyx_spark.text.scanner"), sources._read_module

    def read_edited(name):
        digest, imports = read_module(name)
        return (b"edited" if name == edited else digest), imports

    monkeypatch.setattr(sources, "_read_module", read_edited)
    assert (sources.module_digest("keyx_spark.text.scanner") != before) == is_stale
