"""Section 8.4 of Duari and Bhatnagar: the English model on Hindi and Assamese texts."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from keyx_spark import Extractor
from keyx_spark.evaluation.matching import stems
from keyx_spark.evaluation.metrics import ranked_texts
from keyx_spark.model.folder import Model
from reproduction import published
from reproduction.corpora import read_corpora
from reproduction.markdown import table
from reproduction.paper1 import EVERY_WORD

SHOWN = 10


def tables(folder: Path, model: Model) -> Iterator[str]:
    texts = folder / "indian"

    def keywords(path: Path, language: str) -> list[str]:
        stop_words = None if language == "en" else texts / f"{path.parent.name}-stopwords.txt"
        extractor = Extractor(method="supervised", top_words=EVERY_WORD, stop_words=stop_words)
        (results,) = extractor.sweep([path.read_bytes()], [language], [{"model": model}])
        return ranked_texts(results, "keywords")[0]

    found = {
        "English": keywords(texts / "hindi" / "english-original.txt", "en"),
        "Hindi": keywords(texts / "hindi" / "hindi-translated.txt", "hi"),
    }
    yield _review_table(folder, found)
    assamese = {
        name: keywords(texts / "assamese" / f"{name}.txt", "as") for name in published.ASSAMESE
    }
    yield table(
        "Table 13: Assamese articles",
        ["article", "keywords, published", "keywords, keyx", f"the first {SHOWN}"],
        (
            [name, published.ASSAMESE[name], len(words), ", ".join(words[:SHOWN])]
            for name, words in assamese.items()
        ),
    )


def _review_table(folder: Path, found: dict[str, list[str]]) -> str:
    news = read_corpora(folder, "marujo2012.test")
    place = next(at for at, name in enumerate(news.ids) if name.endswith(published.REVIEW_ID))
    gold = set(stems(" ".join(news.gold[place]), "en"))
    glossary = tomllib.loads(Path(__file__).with_name("hindi.toml").read_text(encoding="utf-8"))
    sources = {stems(word, "hi"): source for word, source in glossary.items()}
    meanings = {
        "English": [set(stems(word, "en")) for word in found["English"]],
        "Hindi": [set(stems(sources.get(stems(word, "hi"), ""), "en")) for word in found["Hindi"]],
    }
    english = set().union(*meanings["English"])
    in_both = sum(bool(meaning & english) for meaning in meanings["Hindi"])
    rows = [
        [
            language,
            f"{keywords} / {len(found[language])}",
            f"{in_gold} / {sum(bool(meaning & gold) for meaning in meanings[language])}",
            f"{published.REVIEW_IN_BOTH} / {in_both}" if language == "Hindi" else "",
            ", ".join(found[language][:SHOWN]),
        ]
        for language, (keywords, in_gold) in published.REVIEW.items()
    ]
    header = ["text", "keywords", "in the gold", "also found in English", f"the first {SHOWN}"]
    return table("Table 12: a film review and its translation (published / keyx)", header, rows)
