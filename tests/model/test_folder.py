import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

from keyx_spark import Extractor
from keyx_spark.errors import DataError, UsageError
from keyx_spark.methods.cascade.columns import MEMORY_FEATURES, WORDINGS
from keyx_spark.methods.cascade.parts import parts_of
from keyx_spark.methods.cascade.stages import find_candidates
from keyx_spark.methods.cascade.wordings import wording_keys
from keyx_spark.model.folder import (
    FILE_NAMES,
    MANIFEST,
    Model,
    array_bytes,
    bundled_model,
    read_model,
)
from keyx_spark.spark.model_store import write_model
from keyx_spark.spark.storage import Storage
from tests.model.support import RECIPE, SAMPLE, results
from tests.support import read

# Stored models open in every later release, so never train this one again or record new answers.
FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"


def opened(folder):
    return read_model(str(folder), Storage().read_bytes)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "model")


def test_a_format_1_model_gives_its_recorded_scores():
    model = opened(FORMAT_1)
    scorers = parts_of(model)._asdict() | {"keywords": model.keyword_classifier}
    recorded = json.loads(FORMAT_1.with_name("format-1-scores.json").read_text())
    assert set(recorded) == {"keywords", "words", "gate", "ranker"}
    for name, (rows, scores) in recorded.items():
        assert scorers[name].probabilities(np.array(rows)) == pytest.approx(scores, abs=1e-6)
    assert results(model, SAMPLE[:1])[0]["keyphrases"]


def test_a_format_1_model_finds_a_recorded_wording():
    def rate(text):
        batch = read([text])
        phrases = find_candidates(batch, RECIPE.settings).rows
        keys = wording_keys(batch.documents, phrases[phrases["length"] == 2])
        assert keys.shape == (1, len(WORDINGS))
        features = parts_of(opened(FORMAT_1)).memory.features(keys)
        return features[0, list(MEMORY_FEATURES).index("phrase_rate")]

    assert rate("battery storage") == 161
    assert rate("walrus storage") == 0


def test_the_bundled_model_survives_a_round_trip(tmp_path):
    write_model(Storage(), str(tmp_path / "new" / "model"), bundled_model())
    model = opened(tmp_path / "new" / "model")
    assert model.files == bundled_model().files == contents(tmp_path / "new" / "model")
    assert pickle.loads(pickle.dumps(model)).checksum == model.checksum


@pytest.mark.parametrize("name", FILE_NAMES[:-1])
def test_a_cut_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-1])
    with pytest.raises(DataError, match=f"damaged: {name} does not match"):
        opened(folder)
    (folder / name).unlink()
    with pytest.raises(DataError, match=f"damaged: {name} is missing"):
        opened(folder)


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (b"", "cannot be read"),
        (b"\xff\x00\xfe", "cannot be read"),
        (b"[1]", "cannot be read"),
        (b'{"format_version": Infinity}', "cannot be read"),
        (b'{"format_version": 1}', "does not match its checksum"),
        (b'{"format_version": 2}', "newer than this keyx.*Upgrade"),
    ],
)
def test_a_damaged_or_newer_manifest_is_refused(folder, manifest, message):
    (folder / MANIFEST).write_bytes(manifest)
    with pytest.raises(DataError, match=message):
        opened(folder)


@pytest.mark.parametrize("path", ["nowhere", MANIFEST, ".."])
def test_a_path_without_a_model_is_refused(folder, path):
    with pytest.raises(UsageError, match="There is no model at"):
        opened(folder / path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ranker.json", b"{}"),
        ("ranker.json", "gate.json"),
        ("keywords.json", "words.json"),
        ("gate.json", None),
        ("memory.npy", b""),
        ("memory.npy", "trained-on.npy"),
        ("trained-on.npy", array_bytes(np.zeros((2, 2)))),
        ("../other.json", b"{}"),
    ],
)
def test_foreign_content_with_right_checksums_is_refused_before_any_document(folder, name, content):
    model = opened(folder)
    files = model.files | {name: model.files.get(content, content), MANIFEST: None}
    files = {name: data for name, data in files.items() if data is not None}
    description = {key: model.manifest[key] for key in ("classifier", "features")}
    for stored, data in Model.create(files, **description).files.items():
        (folder / stored).write_bytes(data)
    with pytest.raises(DataError, match=f"is damaged: .*{name}"):
        Extractor(model=str(folder))


def test_a_new_model_replaces_all_of_the_old(folder):
    (folder / ".keyx-new-of-a-killed-run").touch()
    model = opened(folder).keyword_classifier.as_model()
    write_model(Storage(), str(folder), model)
    assert contents(folder) == model.files


@pytest.mark.parametrize(
    ("step", "failing"),
    [("write_bytes", 0), ("write_bytes", 1), *(("rename", n) for n in (0, 3, 7, 8))],
)
def test_a_failed_write_keeps_the_old_model(folder, monkeypatch, step, failing):
    storage, calls = Storage(), iter(range(99))
    working = getattr(storage, step)

    def fail_once(*arguments):
        if next(calls) == failing:
            raise OSError("No space left on device")
        working(*arguments)

    monkeypatch.setattr(storage, step, fail_once)
    with pytest.raises(OSError, match="No space"):
        write_model(storage, str(folder), bundled_model().keyword_classifier.as_model())
    assert contents(folder) == contents(FORMAT_1)


@pytest.mark.parametrize("name", ["notes.txt", "keywords.json", MANIFEST])
def test_other_files_are_never_overwritten(tmp_path, name):
    (tmp_path / name).write_bytes(b"{}")
    with pytest.raises(UsageError, match=f"not a model's, such as {name}"):
        write_model(Storage(), str(tmp_path), bundled_model())
    assert contents(tmp_path) == {name: b"{}"}
