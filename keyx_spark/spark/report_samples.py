"""Choosing the documents that the report shows, and fetching their text from the corpus."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from keyx_spark.report import contents as limits
from keyx_spark.report.contents import Sample, Samples
from keyx_spark.spark.changes import digest
from keyx_spark.spark.ids import id_as_text
from keyx_spark.spark.runs import DIGEST

# A page shows a passage, so the driver needs no more of a huge document than this.
MOST_TEXT_BYTES = 2**20
_BINS = 4096


def sample_documents(documents: DataFrame, corpus: DataFrame) -> Samples:
    """Documents of the commonest languages in turn, the same ones under any partitioning.

    Offsets mean nothing in another text, so only a document whose digest matches is shown.
    """
    labelled = documents.where("size(keyphrases) > 0").withColumn("id", id_as_text(documents))
    corpus = corpus.select(id_as_text(corpus), "text", digest().alias("given"))
    chosen, examined, changed = _choose(labelled, corpus)
    if not chosen:
        return Samples([], examined, changed)

    is_chosen = F.col("id").isin(chosen)
    texts = corpus.where(is_chosen).withColumn("text", F.substring("text", 1, MOST_TEXT_BYTES))
    rows = labelled.where(is_chosen).join(texts, "id").where(F.col("given") == F.col(DIGEST))
    rows = rows.select("id", "language", "text", F.slice("keyphrases", 1, limits.MOST_MARKS))
    found = {
        id: Sample(id, language, text.decode(errors="replace"), [each.asDict() for each in phrases])
        for id, language, text, phrases in rows.collect()
    }
    return Samples([found[id] for id in chosen if id in found], examined, changed)


def _choose(labelled: DataFrame, corpus: DataFrame) -> tuple[list[str], int, int]:
    """The ids to show, the number of documents in both tables, and how many of those differ."""
    both = labelled.select("id", "language", DIGEST).join(corpus.drop("text"), "id")
    same = F.col("given") == F.col(DIGEST)
    lot = F.xxhash64("id")
    # The least lot in each of some bins, which needs no sort of a language's documents.
    bins = both.groupBy("language", F.pmod(lot, F.lit(_BINS))).agg(
        F.min(F.when(same, F.struct(lot.alias("lot"), "id"))).alias("pick"),
        F.count("*").alias("examined"),
        F.count_if(~same).alias("changed"),
    )
    languages = bins.groupBy("language").agg(
        F.slice(F.array_sort(F.collect_list("pick")), 1, limits.MOST_SAMPLES)["id"].alias("ids"),
        F.sum("examined").alias("examined"),
        F.sum("changed").alias("changed"),
    )
    rows = languages.orderBy(F.desc("examined"), "language").collect()
    turns = sorted(
        (turn, rank, id) for rank, row in enumerate(rows) for turn, id in enumerate(row.ids)
    )
    chosen = [id for _, _, id in turns[: limits.MOST_SAMPLES]]
    return chosen, sum(row.examined for row in rows), sum(row.changed for row in rows)
