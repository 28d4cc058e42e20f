"""The cascade's features by name and group. Each is one byte; models store the names.

Counts and positions are on the scale of `log_byte`, and shares on that of `share_byte`. A word's
traits are 0 where its language has no such list.

WORD features go to the word classifier, and CHEAP ones, of every candidate, to the gate. The ranker
also gets the RICH ones, which are computed only for the candidates that the gate keeps.
"""

import numpy as np

from keyx_spark.kernels import Array, inline, records

WORD_GROUPS = {
    "counts": "count count_share sigma length joined",
    "position": "position position_share spread position_weight",
    "graph": "strength eigenvector pagerank positionrank coreness clustering truss attribute",
    "spelling": "capitalised acronym letters",
    "general frequency": "frequency",
    "word classes": "noun name adjective verb participle",
}
CHEAP_GROUPS = {
    "counts": "count count_share early length words links",
    "position": "position spread",
    "context": "opens closes alone",
    "word scores": "word_least word_most word_mean word_first word_last",
    "graph": "truss attribute",
    "spelling": "capitalised",
    "word classes": "first_noun first_verb last_noun last_participle",
}
RICH_GROUPS = {
    "counts": (
        "first_cohesion last_cohesion cohesion rarest_count sigma sentence_length bursts inflected"
    ),
    "position": "position_share title lead heading sentence_start word_position title_words",
    "context": (
        "left_break left_link left_comma left_content right_break right_link right_comma "
        "right_content bracket_follows bracketed quoted listed"
    ),
    "rivals": "wider_share wider_score narrower_score overlap_score",
    "graph": "strength pagerank positionrank coreness clustering",
    "spelling": (
        "first_capital last_capital left_capital right_capital acronym has_acronym hyphenated "
        "last_hyphenated digits minor letters last_letters name_density"
    ),
    "general frequency": (
        "first_frequency last_frequency least_frequency most_frequency left_frequency "
        "right_frequency usual_frequency"
    ),
    "word classes": (
        "first_name first_adjective first_participle first_adverb last_name last_adjective "
        "last_verb inner_verb inner_participle last_adverb least_nominal left_noun left_adjective "
        "left_verb right_noun right_adjective right_verb right_participle"
    ),
}
GATE_GROUPS = {"first stage": "gate gate_place gate_share"}
# What the lexical memory is asked about a phrase, and under which kind of wording; see `wordings`.
OWN_WORDINGS = ("phrase", "as_first", "as_last", "ending", "before", "after")
WORDINGS = {
    **{name: name for name in OWN_WORDINGS},
    **dict.fromkeys(("first_word", "last_word", "left_word", "right_word"), "word"),
    "first_starts": "starts",
    **dict.fromkeys(("last_ends", "left_ends", "right_ends"), "ends"),
    **dict.fromkeys(("first_pair", "last_pair", "left_pair", "right_pair"), "pair"),
}
WEIGHED_WORDINGS = ("phrase", "first_word", "last_word")  # with the amount of evidence as well
MEMORY_GROUPS = {
    "lexical memory": " ".join(
        [*(f"{name}_rate" for name in WORDINGS), *(f"{name}_seen" for name in WEIGHED_WORDINGS)]
    )
}


def _group_by_feature(*tables: dict[str, str]) -> dict[str, str]:
    """The group of each feature, in column order."""
    return {name: g for table in tables for g, names in table.items() for name in names.split()}


WORD_FEATURES = _group_by_feature(WORD_GROUPS)
CHEAP_FEATURES = _group_by_feature(CHEAP_GROUPS)
RANKER_FEATURES = _group_by_feature(CHEAP_GROUPS, GATE_GROUPS, RICH_GROUPS, MEMORY_GROUPS)

WORD_ROW, CHEAP_ROW, RICH_ROW = (
    records(**dict.fromkeys(_group_by_feature(groups), "u1"))
    for groups in (WORD_GROUPS, CHEAP_GROUPS, RICH_GROUPS)
)
MEMORY_FEATURES = _group_by_feature(MEMORY_GROUPS)

_LOG = np.round(14 * np.log2(1 + np.arange(1024))).astype(np.uint8)


def matrix(rows: Array) -> Array:
    """Records of one type as a (rows, fields) matrix."""
    return rows.view(rows.dtype[0]).reshape(len(rows), len(rows.dtype))


def odds_byte(probabilities: Array) -> Array:
    """Log-odds from -12 to 4."""
    odds = np.log((probabilities + 1e-9) / (1 - probabilities + 1e-9))
    return (16 * (odds + 12)).clip(0, 255).astype(np.uint8)


@inline
def log_byte(count: int) -> int:
    """14 log2(1 + count), which stops growing at 262,143."""
    return _LOG[count] if count < 1024 else _LOG[min(count >> 8, 1023)] + 112


@inline
def share_byte(part: float, whole: float) -> int:
    """255 part / whole, and 0 of nothing."""
    return int(255 * part / whole) if whole > 0 else 0
