"""Extractor on one core: against the peers, against plain networkx, and stage by stage."""

import cProfile
import pstats
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from benchmarks import corpora
from benchmarks.bench import MB, Bench, Cell, Table, analysed
from benchmarks.generation import variations, word_salad
from benchmarks.peers import PEERS
from benchmarks.plain_methods import plain_method
from keyx_spark import Extractor

System = Callable[[list[str]], object]

_ROUNDS = 4
# The slow systems get as many documents of each round as fit these bytes, and at least one.
_SLOW_BYTES = {"YAKE": 40_000, "KeyBERT": 4_000, "networkx": 8_000}
_MAIN_KINDS = ("abstracts", "news", "papers")
_SHARED_HELPERS = ("ragged.py", "kernels.py")  # count for their callers, as libraries do
# First match wins; paths are relative to the package.
_STAGES = {
    "language detection": r"text/language/(detection|sampling)",
    "new words: folding, stems, word classes": r"text/language/",
    "words, sentences and keys": r"text/",
    "word graphs": r"graph/",
    "models": r"model/",
    "phrases": r"methods/",
    "batching and results": r"",
}


def measure(bench: Bench) -> Iterator[Table]:
    kinds = _documents(bench)
    yield Table(
        "speed",
        "Extractor against the peers, in MB per CPU second",
        "Default settings, with language detection for keyx alone. Each system is warmed on a "
        "fifth of the documents, and then sees each of the others once, in turns with the rest. "
        "YAKE and KeyBERT (ONNX) get a few of them. English documents are real. French ones and "
        "the huge one are real text with redrawn rare words; Hindi and Chinese ones are words "
        "drawn by frequency. The peers do not segment Chinese, and yake-rust crashes on the "
        "huge document.",
        [_against_peers(kind, language, texts) for kind, (language, texts) in kinds.items()],
    )
    yield Table(
        "stages",
        "Share of Extractor's time by stage, in percent",
        "cProfile by module, on unseen documents. Time in a library counts for its caller.",
        _stage_rows({kind: _time_by_stage(kinds[kind][1]) for kind in _MAIN_KINDS}),
    )
    yield Table(
        "networkx",
        "The papers' methods against plain networkx, in MB per CPU second",
        "The networkx versions are the tests' oracles, which iterate to 1e-12 and build no "
        "phrases. They get a few of the same documents.",
        [
            _against_networkx(method, kind, kinds[kind][1])
            for method in ("three-way", "supervised")
            for kind in ("abstracts", "news")
        ],
    )


def _documents(bench: Bench) -> dict[str, tuple[str, list[str]]]:
    """Kind -> language and distinct documents."""

    def some(texts: list[str], count: int) -> list[str]:
        distinct = list(dict.fromkeys(texts))
        return random.Random(0).sample(distinct, min(len(distinct), bench.scaled(count, 5)))

    abstracts = bench.texts("hulth2003.test", "kdd.test", "www.test")
    news = bench.texts("marujo2012.test", "duc2001.dev")
    sentences = (" ".join(s.split()) for text in abstracts + news for s in re.split(r"\.\s", text))
    french = islice(variations(bench.texts("wikinews-fr.dev"), "fr", seed=0), 20)
    return {
        "abstracts": ("en", some(abstracts, 2500)),
        "news": ("en", some(news, 550)),
        "papers": ("en", some(bench.texts("krapivin2009.test", "semeval2010.test"), 150)),
        "one line": ("en", some([s for s in sentences if 30 <= len(s) <= 120], 10_000)),
        "French": ("fr", some([t for table in french for t in table["text"].to_pylist()], 1000)),
        "Hindi": ("hi", word_salad("hi", bench.scaled(500, 5))),
        "Chinese": ("zh", word_salad("zh", bench.scaled(500, 5))),
        "one huge document": ("en", corpora.huge_documents(bench, 1, bench.scaled(10 * MB))),
    }


def _against_peers(kind: str, language: str, texts: list[str]) -> dict[str, Cell]:
    names = list(PEERS) if kind == "abstracts" else ["yake-rust", "rake-nltk"]
    if len(texts) == 1:
        names.remove("yake-rust")  # it panics at its regular expressions' backtracking limit
    systems: dict[str, System] = {name: PEERS[name](language) for name in names}
    speeds = _speeds({"keyx": _keyx()} | systems, texts)
    return {
        "documents": kind,
        "count": len(texts),
        "MB": _bytes(texts) / MB,
        "keyx": speeds["keyx"],
        **{f"× {n}": speeds["keyx"] / speeds[n] for n in ("yake-rust", "rake-nltk") if n in speeds},
        **speeds,
    }


def _against_networkx(method: str, kind: str, texts: list[str]) -> dict[str, Cell]:
    speeds = _speeds({"keyx": _keyx(method=method), "networkx": plain_method(method)}, texts)
    ratio = speeds["keyx"] / speeds["networkx"]
    return {"method": method, "documents": kind, **speeds, "× networkx": ratio}


def _keyx(**settings: str) -> System:
    extractor = Extractor(**settings)
    return lambda texts: analysed(extractor.extract(texts))


def _speeds(systems: dict[str, System], texts: list[str]) -> dict[str, float]:
    """MB per CPU second. Taking turns spreads the machine's changes of pace over all systems."""
    warm_up, *rounds = _shares(texts)
    sizes: Counter[str] = Counter()
    seconds = dict.fromkeys(systems, 0.0)
    for name, system in systems.items():
        system(_portion(name, warm_up))
    for share in rounds:
        for name, system in systems.items():
            portion = _portion(name, share)
            started = time.process_time()
            system(portion)
            seconds[name] += time.process_time() - started
            sizes[name] += _bytes(portion)
    return {name: sizes[name] / MB / seconds[name] for name in systems}


def _shares(texts: list[str]) -> list[list[str]]:
    """Documents to warm up on, then those of each round."""
    if len(texts) == 1:
        return [["Other text loads the kernels and the word lists."], texts]
    return [texts[start :: _ROUNDS + 1] for start in range(_ROUNDS + 1)]


def _portion(name: str, texts: list[str]) -> list[str]:
    if name not in _SLOW_BYTES:
        return texts
    return texts[: max(1, len(texts) * _SLOW_BYTES[name] // _bytes(texts))]


def _bytes(texts: list[str]) -> int:
    return len("".join(texts).encode())


def _time_by_stage(texts: list[str]) -> dict[str, float]:
    extract = _keyx()
    warm_up, *rounds = _shares(texts)
    extract(warm_up)
    with cProfile.Profile() as profile:
        for share in rounds:
            extract(share)
    seconds = dict.fromkeys(_STAGES, 0.0)
    timings = pstats.Stats(profile).stats  # type: ignore[attr-defined]
    for (file, _, _), (_, _, own_seconds, _, callers) in timings.items():
        if stage := _stage_of(file):
            seconds[stage] += own_seconds
            continue
        for (caller_file, _, _), (_, _, _, seconds_for_caller) in callers.items():
            if stage := _stage_of(caller_file):
                seconds[stage] += seconds_for_caller
    return {stage: 100 * part / sum(seconds.values()) for stage, part in seconds.items()}


def _stage_of(file: str) -> str | None:
    _, in_package, path = Path(file).as_posix().rpartition("/keyx_spark/")
    stages = (stage for stage, pattern in _STAGES.items() if re.match(pattern, path))
    return next(stages) if in_package and path not in _SHARED_HELPERS else None


def _stage_rows(shares: dict[str, dict[str, float]]) -> list[dict[str, Cell]]:
    return [{"stage": s} | {kind: shares[kind][s] for kind in shares} for s in _STAGES]
