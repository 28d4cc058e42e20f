"""How time and memory grow with pathological documents and large vocabularies."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

import numpy as np

from benchmarks import corpora
from benchmarks.bench import MB, Bench, Cell, Table, analysed
from benchmarks.generation import word_salad
from benchmarks.processes import peak_bytes
from keyx_spark import Extractor

Result = TypeVar("Result")

_LARGEST = 32 * 1024 * 1024 - 1024


def measure(bench: Bench) -> Iterator[Table]:
    size = bench.scaled(10 * MB, 10_000)
    largest = bench.scaled(_LARGEST, 10_000)
    (prose,) = corpora.huge_documents(bench, 1, largest)
    chinese = "".join(word_salad("zh", size // 1000)).replace("。", "")
    documents = {
        "papers": _cut(prose, largest),
        "distinct words, no punctuation": _cut(" ".join(_invented_words(size // 10)), size),
        "one enormous word": "a" * size,
        "one word repeated": "graph " * (size // 6),
        "Chinese, no punctuation": _cut(chinese, size),
    }
    yield Table(
        "growth",
        "One document, and ten times that document",
        "CPU seconds of a warmed Extractor. Memory is the peak of the whole process.",
        [_growth(name, text) for name, text in documents.items()],
    )
    texts = bench.texts("hulth2003.test", "kdd.test", "www.test")
    terms = [
        term for gold in bench.corpus("hulth2003.test")["keyphrases"].to_pylist() for term in gold
    ]
    yield Table(
        "vocabulary",
        "A controlled vocabulary",
        "Hulth's gold phrases and invented two-word terms, on abstracts, in CPU time.",
        [
            _in_new_process(_with_vocabulary, bench.scaled(entries, 100), terms, texts)
            for entries in (100_000, 1_000_000)
        ],
    )


def _growth(name: str, text: str) -> dict[str, Cell]:
    small, _ = _in_new_process(_extract_one, text[: len(text) // 10])
    large, peak = _in_new_process(_extract_one, text)
    return {
        "document": name,
        "MB": len(text.encode()) / MB,
        "seconds for a tenth": small,
        "seconds": large,
        "growth": large / small,
        "peak MB": peak,
    }


def _extract_one(text: str) -> tuple[float, float]:
    extractor = Extractor()
    extractor.extract(["Other text loads the kernels and the word lists.", text[:200]])
    started = time.process_time()
    analysed(extractor.extract([text]))
    return time.process_time() - started, _peak_mb()


def _with_vocabulary(entries: int, terms: list[str], texts: list[str]) -> dict[str, Cell]:
    words = _invented_words(entries // 2)
    invented = (
        f"{words[a]} {words[b]}" for a, b in _random().integers(len(words), size=(entries, 2))
    )
    vocabulary = [*terms, *invented][:entries]
    Extractor(vocabulary=terms[:10]).extract(texts[:10])
    started = time.process_time()
    extractor = Extractor(vocabulary=vocabulary)
    extractor.extract(texts[:10])
    loaded = time.process_time()
    analysed(extractor.extract(texts[10:]))
    return {
        "entries": entries,
        "seconds to load": loaded - started,
        "MB per second": len("".join(texts[10:]).encode()) / MB / (time.process_time() - loaded),
        "peak MB": _peak_mb(),
    }


def _in_new_process(function: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _peak_mb() -> float:
    return peak_bytes(os.getpid()) / MB


def _invented_words(count: int) -> list[str]:
    letters = _random().integers(ord("a"), ord("z") + 1, (count, 9), np.uint8)
    return letters.view("S9").ravel().astype(str).tolist()


def _random() -> np.random.Generator:
    return np.random.default_rng(0)


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
