"""PageRank of the phrase graph, on GraphFrames' Pregel.

GraphFrames' own PageRank ignores weights, and sums floats in an order that follows the
partitioning. Here the messages are whole numbers, whose sum is the same in any order.
"""

import contextlib
import math

from graphframes import GraphFrame
from graphframes.lib import Pregel
from py4j.protocol import Py4JError
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from keyx_spark.spark.phrase_graph.related import both_ways, vertex_id

DAMPING = 0.85
_SUPERSTEPS = 8
_UNIT = 2**20
# Second-order Richardson iteration (Golub and Varga, 1961), valid since the graph is undirected.
# A superstep shrinks the error to 0.56 of itself, where the power method's leaves 0.85.
_MOMENTUM = 2 / (1 + math.sqrt(1 - DAMPING**2))


def page_rank(vertices: DataFrame, related: DataFrame) -> DataFrame:
    """`id` and `rank` of the phrases that have a neighbour. Ranks sum to their `documents`.

    rank(v) = (1 − d) documents(v) + d Σ_u rank(u) w(u, v) / Σ_x w(u, x), where w counts the
    documents that two phrases share, if either is among the other's best neighbours.
    """
    pairs = related.select(
        vertex_id().alias("src"), F.xxhash64("related_key").alias("dst"), "documents"
    )
    share = F.col("documents") / F.sum("documents").over(Window.partitionBy("src"))
    edges = (
        both_ways(pairs).repartition("src").distinct().select("src", "dst", share.alias("share"))
    )
    edges = edges.localCheckpoint()
    vertices = vertices.select("id", "documents")
    vertices = vertices.join(edges, F.col("id") == F.col("src"), "semi").localCheckpoint()

    start = F.col("documents").cast("double")
    step = (1 - DAMPING) * start + DAMPING * Pregel.msg() / _UNIT
    pregel = (
        GraphFrame(vertices, edges)
        .pregel.setMaxIter(_SUPERSTEPS)
        .setCheckpointInterval(1)
        .setUseLocalCheckpoints(True)
        .withVertexColumn("rank", start, _MOMENTUM * step + (1 - _MOMENTUM) * F.col("before"))
        .withVertexColumn("before", start, F.col("rank"))
        .sendMsgToDst((Pregel.src("rank") * Pregel.edge("share") * _UNIT).cast("long"))
        .aggMsgs(F.sum(Pregel.msg()))
    )
    with contextlib.suppress(Py4JError):  # before 0.12 there is no such call, and no need for it
        pregel.required_edge_columns("share")
    return pregel.run().select("id", F.greatest("rank", (1 - DAMPING) * start).alias("rank"))
