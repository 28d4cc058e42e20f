"""What a search document gets, and the bulk actions that bring a target up to date."""

import json
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from keyx_spark.settings.export import ExportSettings
from keyx_spark.spark.ids import id_as_text

# Lucene refuses a term above 32,766 bytes.
_TERM = {"type": "keyword", "ignore_above": 8191}
_LABEL = _TERM | {"normalizer": "lowercase"}
FIELDS: dict[str, Any] = {
    "status": _TERM,
    "language": _TERM,
    "keys": _TERM,
    "phrases": _LABEL,
    "keywords": _LABEL,
    "scored": {
        "type": "nested",
        "properties": {
            "key": _TERM,
            "text": {"type": "text", "fields": {"label": _LABEL}},
            "score": {"type": "float"},
            "region": _TERM,
        },
    },
    "export": {"type": "keyword"},
    "digest": {"type": "keyword", "index": False},
}

# A document that holds nothing else was made by keyx, and goes. One that is gone stays gone.
REMOVE_FIELD = (
    "ctx._source.remove(params.field); "
    "if (ctx._source.isEmpty()) { ctx.op = ctx.op == 'create' ? 'none' : 'delete' }"
)
LONGEST_ID = 512
CONFLICT_RETRIES = 5
KEEP_NULLS = {"ignoreNullFields": "false"}


def mapping(field: str) -> dict[str, Any]:
    """Phrases are values and never field names, so the mapping does not grow with the corpus."""
    return {"properties": {field: {"properties": FIELDS}}}


def search_documents(documents: DataFrame, settings: ExportSettings) -> DataFrame:
    """A run's documents as id (string), value (keyx's field) and the value's digest."""
    scored = F.transform(
        "keyphrases",
        lambda phrase: F.struct(
            *(phrase[part].alias(part) for part in ("key", "text", "region")),
            phrase["score"].cast("float").alias("score"),
        ),
    )
    value = F.struct(
        "status",
        "language",
        F.col("keyphrases.key").alias("keys"),
        F.col("keyphrases.text").alias("phrases"),
        F.col("keywords.text").alias("keywords"),
        scored.alias("scored"),
        F.lit(settings.export_name).alias("export"),
    )
    return documents.select(
        id_as_text(documents),
        value.alias("value"),
        F.md5(F.to_json(value, KEEP_NULLS)).alias("digest"),
    )


def bulk_actions(
    wanted: DataFrame, held: DataFrame, settings: ExportSettings, observed: bool
) -> DataFrame:
    """The actions that turn `held` into `wanted`: id, action and the bulk lines.

    `wanted` is from `search_documents`. `held` lists the target's documents: id, index, routing,
    digest (null without keyx's field) and ours (whether this export wrote the field).
    It is `observed` if it was read from the server, and is not only what was written for it.
    The action is upsert or remove, or says why there is none, and the lines are then null:
    unchanged, missing (not to be created), foreign (another export's) or invalid (its id).
    """
    held = held.withColumnRenamed("digest", "held_digest").withColumn("exists", F.lit(True))
    gone = F.col("digest").isNull()
    action = (
        F.when(gone & F.col("ours"), "remove")
        .when(gone & F.col("held_digest").isNotNull(), "foreign")
        .when(gone, None)
        .when(~has_valid_id(), "invalid")
        .when(
            F.col("exists").isNull() & F.lit(observed and not settings.create_documents), "missing"
        )
        .when((F.col("digest") == F.col("held_digest")) & F.lit(not settings.resend), "unchanged")
        .otherwise("upsert")
    )
    lines = F.when(action == "upsert", _upsert(settings, observed)).when(
        action == "remove", _remove(settings, observed)
    )
    return (
        wanted.join(held, "id", "full")
        .select("id", action.alias("action"), lines.alias("lines"))
        .where(F.col("action").isNotNull())
    )


def has_valid_id() -> Column:
    """The server refuses a whole request for one id that is empty or too long."""
    return F.octet_length("id").between(1, LONGEST_ID)


def _upsert(settings: ExportSettings, observed: bool) -> Column:
    value = F.col("value").withField("digest", F.col("digest"))
    # An upsert goes through the index's ingest pipeline, which may rewrite the user's fields.
    may_be_missing = F.col("exists").isNull() | F.lit(not observed)
    body = F.struct(
        F.struct(value.alias(settings.target_field)).alias("doc"),
        (may_be_missing & F.lit(settings.create_documents)).alias("doc_as_upsert"),
    )
    # The server merges objects, so a null must be sent to clear an older value.
    return F.concat_ws("\n", _header("update", settings), F.to_json(body, KEEP_NULLS))


def _remove(settings: ExportSettings, observed: bool) -> Column:
    if settings.delete_documents:
        return _header("delete", settings)
    script = {"source": REMOVE_FIELD, "params": {"field": settings.target_field}}
    if_missing = {} if observed else {"scripted_upsert": True, "upsert": {}}
    body = json.dumps({"script": script, **if_missing})
    return F.concat_ws("\n", _header("update", settings), F.lit(body))


def _header(operation: str, settings: ExportSettings) -> Column:
    address = F.struct(
        F.coalesce("index", F.lit(settings.target).cast("string")).alias("_index"),
        F.col("id").alias("_id"),
        "routing",
    )
    if operation == "update":
        address = address.withField("retry_on_conflict", F.lit(CONFLICT_RETRIES))
    return F.to_json(F.struct(address.alias(operation)), {"ignoreNullFields": "true"})
