"""The report of an index as one page."""

from typing import Any, NamedTuple

import numpy as np

from keyx_spark.report import contents as limits
from keyx_spark.report import phrase_map
from keyx_spark.report.contents import Contents, Topics
from keyx_spark.report.excerpts import direction, excerpt
from keyx_spark.report.page import render_page
from keyx_spark.results import REGIONS, STATUSES

LONGEST_MAP_LABEL = 32


class Node(NamedTuple):
    label: str
    topic: int
    font_size: float
    x: float
    y: float


def render_report(contents: Contents) -> bytes:
    topics = contents.topics
    data = {
        "phrases": [
            phrase._replace(key=clip(phrase.key), label=clip(phrase.label))
            for phrase in contents.phrases
        ],
        "documents": contents.health.counts["documents"],
        "compared": contents.trends is not None,
        "topics": topics
        and {
            topic.number: {"label": clip(topic.phrases[0][1]), "colour": colour(topic.number)}
            for topic in topics.largest
        },
    }
    return render_page(
        "report.html",
        title=clip(contents.name),
        script="report.js",
        data=data,
        report=contents,
        map=_map(topics) if topics and topics.largest else None,
        limits=limits,
        statuses=STATUSES,
        regions=REGIONS,
        clip=clip,
        colour=colour,
        direction=direction,
        excerpt=excerpt,
    )


def clip(text: object, longest: int = limits.LONGEST_LABEL) -> str:
    text = str(text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def colour(topic: int) -> str:
    return f"series-{topic}" if topic < limits.MAP_TOPICS else "series-other"


def _map(topics: Topics) -> dict[str, Any]:
    """The largest topics' most telling phrases, each topic's best placed first."""
    ranked = sorted(
        (rank, topic.number, key, clip(label, LONGEST_MAP_LABEL))
        for topic in topics.largest[: limits.MAP_TOPICS]
        for rank, (key, label) in enumerate(topic.phrases)
    )
    ranks, groups, keys, labels = zip(*ranked, strict=True)
    position = {key: index for index, key in enumerate(keys)}
    edges = [(position[one], position[other], score) for one, other, score in topics.links]
    fonts = [round(12 + 8 / (1 + rank), 1) for rank in ranks]
    sizes = [
        (phrase_map.label_width(label, font) + 14, font + 9)
        for label, font in zip(labels, fonts, strict=True)
    ]
    centres = phrase_map.place(np.array(sizes), np.array(groups), edges)
    nodes = {
        index: Node(labels[index], groups[index], fonts[index], x, y)
        for index, (x, y) in enumerate(centres.tolist())
        if not np.isnan(x)
    }
    return {
        "width": phrase_map.WIDTH,
        "height": phrase_map.HEIGHT,
        "nodes": nodes,
        "edges": [edge for edge in edges if edge[0] in nodes and edge[1] in nodes],
    }
