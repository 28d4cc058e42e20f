"""Generated Parquet corpora, made once and kept in the work folder."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.bench import MB, Bench
from benchmarks.generation import variations

GENERATED = "Documents are real ones whose rare words are redrawn in each copy."

_TEMPLATES = {
    "abstracts": ("hulth2003.train", "hulth2003.dev", "kdd.test", "www.test"),
    "news": ("duc2001.dev", "marujo2012.test"),
    "papers": ("krapivin2009.dev",),
}
_SHORTEST = 400  # a shorter template may have no rare word, so that its copies would be equal
_FILE_BYTES = 32 * MB
_ROW_GROUPS_PER_FILE = 8


def documents(bench: Bench, kind: str, *, count: int = 0, size: int = 0) -> Iterator[pa.Table]:
    """Tables of `text`, with `count` documents or `size` bytes in all."""
    templates = [text for text in bench.texts(*_TEMPLATES[kind]) if len(text) >= _SHORTEST]
    left = count or size
    for table in variations(templates, "en", seed=left):
        costs = np.ones(len(table)) if count else pc.binary_length(table["text"]).to_numpy()
        yield table.slice(0, np.searchsorted(costs.cumsum(), left) + 1)
        left -= costs.sum()
        if left <= 0:
            return


def huge_documents(bench: Bench, count: int, size: int) -> list[str]:
    """Documents of about `size` bytes, each made of many papers."""
    papers = pa.concat_tables(documents(bench, "papers", size=count * size))
    text = "\n\n".join(papers["text"].to_pylist())
    return [text[start : start + size] for start in range(0, count * size, size)]


def abstracts(bench: Bench, count: int) -> Path:
    return _cached(bench, f"abstracts-{count}", documents(bench, "abstracts", count=count))


def papers(bench: Bench, size: int) -> Path:
    return _cached(bench, f"papers-{size}", documents(bench, "papers", size=size))


def mixed(bench: Bench, size: int) -> Path:
    """A third of the bytes each of abstracts, news and papers, shuffled."""

    def tables() -> Iterator[pa.Table]:
        parts = (table for kind in _TEMPLATES for table in documents(bench, kind, size=size // 3))
        whole = pa.concat_tables(parts)
        for rows in np.array_split(np.random.default_rng(0).permutation(len(whole)), 16):
            yield whole.take(rows)

    return _cached(bench, f"mixed-{size}", tables())


def skewed(bench: Bench, count: int, huge_count: int, huge_size: int) -> Path:
    """Abstracts, and huge documents side by side at the end: the worst place for them."""

    def tables() -> Iterator[pa.Table]:
        yield from documents(bench, "abstracts", count=count)
        yield pa.table({"text": huge_documents(bench, huge_count, huge_size)})

    return _cached(bench, f"skewed-{count}-{huge_count}-{huge_size}", tables())


def edited(bench: Bench, corpus: Path) -> Path:
    """The same corpus, with a sentence added to every hundredth document."""

    def tables() -> Iterator[pa.Table]:
        for path in sorted(corpus.iterdir()):
            table = pq.read_table(path)
            added = np.where(table["id"].to_numpy() % 100 == 0, " This version is revised.", "")
            yield pa.table({"text": pc.binary_join_element_wise(table["text"], added, "")})

    return _cached(bench, f"{corpus.name}-edited", tables())


def labelled(bench: Bench, count: int) -> Path:
    """Abstracts with the gold keyphrases of the documents that they were copied from."""

    def tables() -> Iterator[pa.Table]:
        real = bench.corpus("hulth2003.test")
        copies = variations(real["text"].to_pylist(), "en", seed=count)
        for start, table in zip(range(0, count, len(real)), copies, strict=False):
            yield table.append_column("keyphrases", real["keyphrases"]).slice(0, count - start)

    return _cached(bench, f"labelled-{count}", tables())


def _cached(bench: Bench, name: str, tables: Iterable[pa.Table]) -> Path:
    folder = bench.work / "corpora" / name
    if not folder.exists():
        draft = folder.with_name(f"{name}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        first_id = 0
        for number, table in enumerate(_file_sized(tables)):
            ids = pa.array(np.arange(first_id, first_id + len(table)))
            first_id += len(table)
            pq.write_table(
                table.add_column(0, "id", ids),
                draft / f"part-{number:04}.parquet",
                row_group_size=max(1, len(table) // _ROW_GROUPS_PER_FILE),
                use_dictionary=False,
            )
        draft.rename(folder)
    return folder


def _file_sized(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    waiting: list[pa.Table] = []
    for table in tables:
        waiting.append(table)
        if sum(part.nbytes for part in waiting) >= _FILE_BYTES:
            yield pa.concat_tables(waiting)
            waiting = []
    if waiting:
        yield pa.concat_tables(waiting)
