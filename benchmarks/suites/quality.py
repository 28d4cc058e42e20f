"""F1@10 of keyx and the peers, and what each group of features adds."""

import json
import math
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version

from benchmarks.bench import FIGURES, MB, Bench, Cell, Table
from benchmarks.peers import PEERS, TOP_K
from keyx_spark import Extractor
from keyx_spark.evaluation.metrics import ranked_texts, score

CORPORA = (
    "hulth2003.test",
    "semeval2010.test",
    "krapivin2009.test",
    "kdd.test",
    "www.test",
    "marujo2012.test",
    "duc2001.dev",
    "wikinews-fr.dev",
    "bn-pt.dev",
)
# A slow peer gets a random sample of a larger corpus.
_MOST_BYTES = {"YAKE": 2 * MB, "KeyBERT": MB // 25}
_FEWEST_DOCUMENTS = 3

Phrases = list[list[str]]


@dataclass(frozen=True)
class _Corpus:
    name: str
    language: str
    texts: list[str]
    gold: Phrases

    def f1(self, predicted: Phrases) -> float:
        """Over as many of the first documents as there are predictions."""
        return score(predicted, self.gold[: len(predicted)], self.language, k=TOP_K).f1


def measure(bench: Bench) -> Iterator[Table]:
    extractor = Extractor()
    cross_validated = _published("cross-validation.json")
    rows: list[dict[str, Cell]] = []
    samples: list[dict[str, Cell]] = []
    for name in CORPORA:
        corpus = _shuffled(bench, name)
        ours = ranked_texts(extractor.extract(corpus.texts), "keyphrases")
        # The bundled model is trained on the .dev corpora, so its own score there means nothing.
        is_seen = name.endswith(".dev")
        row: dict[str, Cell] = {"corpus": name, "documents": len(ours)}
        row["keyx"] = cross_validated.get(name) if is_seen else corpus.f1(ours)
        for peer in PEERS:
            theirs = _predictions(bench, peer, corpus)
            row[peer] = corpus.f1(theirs)
            if len(theirs) < len(ours):
                same = None if is_seen else corpus.f1(ours[: len(theirs)])
                samples.append(
                    {
                        "corpus": name,
                        "peer": peer,
                        "documents": len(theirs),
                        "its F1": row[peer],
                        "keyx": same,
                    }
                )
        rows.append(row)

    yield Table(
        "quality",
        "F1@10 by exact stemmed phrase",
        "Default settings. keyx detects the language, and the peers are told it. keyx's figures "
        "on .dev corpora are cross-validated by document (scripts/build-model --cross-validate). "
        "KeyBERT uses all-MiniLM-L6-v2 and phrases of one or two words. rake-nltk uses keyx's "
        "stop words. YAKE and KeyBERT ran on samples of the larger corpora.",
        rows,
    )
    if samples:
        yield Table(
            "quality-samples",
            "F1@10 on the slow peers' samples",
            "Random documents, the same for both. keyx is left out where it was trained on them.",
            samples,
        )
    if ablation := _published("ablation.json"):
        yield Table(
            "ablation",
            "F1@10 without each group of features",
            "Measured by scripts/build-model --ablate.",
            [{"features": group} | figures for group, figures in ablation.items()],
        )


def _published(name: str) -> dict:
    path = FIGURES / name
    return json.loads(path.read_text("utf-8")) if path.exists() else {}


def _shuffled(bench: Bench, name: str) -> _Corpus:
    """In a fixed random order, so that its first documents are a sample."""
    rows = bench.corpus(name).to_pylist()
    random.Random(0).shuffle(rows)
    rows = rows[: bench.scaled(len(rows), _FEWEST_DOCUMENTS)]
    texts, gold = ([row[column] for row in rows] for column in ("text", "keyphrases"))
    return _Corpus(name, rows[0]["language"], texts, gold)


def _predictions(bench: Bench, peer: str, corpus: _Corpus) -> Phrases:
    """A peer's phrases, kept in the work folder under the digest of their texts."""
    share = min(1, _MOST_BYTES.get(peer, math.inf) / sum(map(len, corpus.texts)))
    texts = corpus.texts[: max(_FEWEST_DOCUMENTS, round(share * len(corpus.texts)))]
    digest = zlib.crc32("\0".join(texts).encode())
    path = bench.work / "predictions" / f"{peer}-{version(peer)}-{corpus.name}-{digest:x}.json"
    if not path.exists():
        predicted = json.dumps(PEERS[peer](corpus.language)(texts))
        path.parent.mkdir(exist_ok=True)
        path.write_text(predicted)
    return json.loads(path.read_text())
