"""Training without Spark, on small forests."""

import hashlib

import numpy as np

from keyx_spark import Extractor, sample
from keyx_spark.model import adaptation, cascade_training, keyword_classifier
from keyx_spark.model.rows import Labelled, in_order
from keyx_spark.model.training import train_model
from keyx_spark.recipe import Recipe
from keyx_spark.settings.extraction import ExtractionSettings
from keyx_spark.settings.training import TrainingSettings

SAMPLE = [(f"{d['title']}\n\n{d['text']}", d["keyphrases"]) for d in sample.documents()]
RECIPE = Recipe.load(ExtractionSettings())


def shrink_forests(patch, ranker_trees=40):
    for module, name, trees in (
        (cascade_training, "WORDS", 4),
        (cascade_training, "GATE", 4),
        (cascade_training, "RANKER", ranker_trees),
        (keyword_classifier, "_BOOSTING", 4),
    ):
        patch.setattr(module, name, getattr(module, name)._replace(trees=trees))
    patch.setattr(adaptation, "_TREE_COUNTS", (10, 40))


def labelled(documents):
    texts, gold = map(list, zip(*documents, strict=True))
    digests = b"".join(hashlib.sha256(text.encode()).digest()[:8] for text in texts)
    hashes = np.frombuffer(digests, "<i8")
    return Labelled(hashes, np.zeros(len(texts), int), texts, [None] * len(texts), gold)


def train(documents, start=None, parts=1, **settings):
    """A model of (text, gold) pairs, whose rows are computed in that many parts."""

    def collect(job):
        reader = job.new_reader()
        rows = [job.rows(labelled(documents[i::parts]), reader) for i in range(parts)]
        return in_order(np.concatenate(rows))

    recipe = RECIPE if start is None else RECIPE.with_model(start)
    return train_model(collect, labelled(documents).document, recipe, TrainingSettings(**settings))


def results(model, documents, **settings):
    extractor = Extractor.from_recipe(RECIPE.with_model(model).with_settings(**settings))
    rows = extractor.extract([text for text, _ in documents]).to_pylist()
    assert [row["detail"] for row in rows if row["status"] != "ok"] == []
    return rows


def hit_rate(model, documents, top_k=1):
    """The share of the best phrases that are gold."""
    rows = results(model, documents, top_k=top_k)
    hits = sum(
        phrase["text"].lower() in gold
        for row, (_, gold) in zip(rows, documents, strict=True)
        for phrase in row["keyphrases"]
    )
    return hits / (top_k * len(documents))


def planted(count, seed):
    """English texts whose only gold is a made-up name, mentioned once, after "filed under"."""
    random, documents = np.random.default_rng(seed), []
    for i in range(count):
        name = "".join(random.choice(["ba", "ko", "lu", "mi", "ro", "ta", "vo"], 4)) + " folder"
        text = f"{SAMPLE[i % 30][0]} It was filed under {name} by the clerk."
        documents.append((text, [name]))
    return documents
