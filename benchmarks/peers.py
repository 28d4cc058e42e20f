"""The other extractors, each with its defaults but for the number of phrases."""

import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

import numpy as np

from keyx_spark.errors import RunError

Extract = Callable[[list[str]], list[list[str]]]

TOP_K = 10
_REQUIREMENTS = Path(__file__).with_name("peers.txt")
_KEYBERT = "keybert==0.9.0"
_MINILM = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers/all-MiniLM-L6-v2, exported to ONNX
_MINILM_TOKENS = 256
_MINILM_BATCH = 64


def environment(work: Path) -> Path:
    return work / "peers"


def site_packages(work: Path) -> str:
    return sysconfig.get_path("purelib", vars={"base": environment(work)})


def install(work: Path) -> None:
    """Install the peers if needed, and make them importable after keyx's own dependencies."""
    stamp = environment(work) / "installed.txt"
    wanted = f"{sys.version}\n{_KEYBERT}\n{_REQUIREMENTS.read_text()}"
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing the peers into {environment(work)}", file=sys.stderr)
        pip = [str(environment(work) / "bin" / "python"), "-m", "pip", "install", "--quiet"]
        for command in (
            [sys.executable, "-m", "venv", "--clear", str(environment(work))],
            [*pip, "--requirement", str(_REQUIREMENTS)],
            [*pip, "--no-deps", _KEYBERT],
        ):
            if subprocess.run(command, stdout=sys.stderr).returncode:
                raise RunError("The peers could not be installed. The messages are above.")
        stamp.write_text(wanted)
    if site_packages(work) not in sys.path:
        sys.path.append(site_packages(work))


def yake_rust(language: str) -> Extract:
    from yake_rust import Yake

    peer = Yake(language=language)
    return lambda texts: [[p for p, _ in peer.get_n_best(text, n=TOP_K)] for text in texts]


def yake(language: str) -> Extract:
    from yake import KeywordExtractor

    peer = KeywordExtractor(lan=language, top=TOP_K)
    return lambda texts: [[p for p, _ in peer.extract_keywords(text)] for text in texts]


def rake_nltk(language: str) -> Extract:
    """NLTK's data is a separate download, so this has keyx's stop words and an untrained Punkt."""
    from nltk.tokenize.punkt import PunktSentenceTokenizer
    from rake_nltk import Rake

    from keyx_spark.text.language.profile import language_profile

    peer = Rake(
        stopwords=set(language_profile(language).stop_words),
        sentence_tokenizer=PunktSentenceTokenizer().tokenize,
    )

    def phrases(text: str) -> list[str]:
        peer.extract_keywords_from_text(text)
        return list(dict.fromkeys(peer.get_ranked_phrases()))[:TOP_K]

    return lambda texts: list(map(phrases, texts))


def keybert(language: str) -> Extract:
    """Phrases of one and two words. Other languages than English get keyx's stop words."""
    from keybert import KeyBERT
    from keybert.backend import BaseEmbedder

    from keyx_spark.text.language.profile import language_profile

    embedder = BaseEmbedder()
    embedder.embed = _minilm()
    peer = KeyBERT(embedder)
    words = [word for word in language_profile(language).stop_words if word.isalpha()]
    options = {
        "keyphrase_ngram_range": (1, 2),
        "stop_words": "english" if language == "en" else words,
        "top_n": TOP_K,
    }
    return lambda texts: [[p for p, _ in peer.extract_keywords(t, **options)] for t in texts]


def _minilm() -> Callable[[list[str]], np.ndarray]:
    """Mean-pooled sentence embeddings on one core."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(_MINILM, "tokenizer.json"))
    tokenizer.enable_truncation(_MINILM_TOKENS)
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(_MINILM, "onnx/model.onnx"), options)

    def embed_batch(texts: list[str]) -> np.ndarray:
        encoded = tokenizer.encode_batch(texts)
        ids = np.array([text.ids for text in encoded])
        mask = np.array([text.attention_mask for text in encoded])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return np.einsum(
            "btd,bt->bd", model.run(None, inputs)[0], mask / mask.sum(1, keepdims=True)
        )

    def embed(texts: list[str]) -> np.ndarray:
        starts = range(0, len(texts), _MINILM_BATCH)
        return np.vstack([embed_batch(list(texts[i : i + _MINILM_BATCH])) for i in starts])

    return embed


PEERS: dict[str, Callable[[str], Extract]] = {
    "yake-rust": yake_rust,
    "rake-nltk": rake_nltk,
    "YAKE": yake,
    "KeyBERT": keybert,
}
