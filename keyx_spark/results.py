"""The columns of a result, and the limit above which a document is not analysed."""

import pyarrow as pa

MAX_DOCUMENT_BYTES = 32 * 2**20

STATUSES = ("ok", "empty", "too_large", "error")
REGIONS = ("positive", "boundary", "negative")

KEYWORD = pa.struct([("text", pa.string()), ("score", pa.float64())])
KEYPHRASE = pa.struct(
    [
        ("text", pa.string()),
        ("key", pa.string()),
        ("score", pa.float64()),
        ("region", pa.string()),
        ("count", pa.int32()),
        ("start", pa.int32()),
        ("end", pa.int32()),
    ]
)
RESULT_SCHEMA = pa.schema(
    [
        ("status", pa.string()),
        ("detail", pa.string()),
        ("language", pa.string()),
        ("keywords", pa.list_(KEYWORD)),
        ("keyphrases", pa.list_(KEYPHRASE)),
    ]
)
