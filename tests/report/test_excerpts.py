import re

from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.report.excerpts import GAP, direction, excerpt


def marked(pieces):
    return [piece.text for piece in pieces if piece.phrase]


def test_offsets_count_code_points():
    text = "😀𝒳 graph theory, e\u0301 trees"
    pieces = excerpt(text, [{"start": 20, "end": 25}, {"start": 3, "end": 15}])
    assert marked(pieces) == ["graph theory", "trees"]
    assert "".join(piece.text for piece in pieces) == text


def test_the_better_of_two_overlapping_phrases_is_marked():
    spans = [{"start": 5, "end": 20}, {"start": 0, "end": 11}, {"start": 15, "end": 99}]
    assert marked(excerpt("deep neural networks", spans)) == ["neural networks"]


@given(
    st.text("ab 😀", min_size=1, max_size=9),
    st.integers(0, 3000),
    st.lists(st.tuples(st.integers(0, 9000), st.integers(1, 30)), max_size=12),
)
def test_an_excerpt_is_short_and_holds_only_the_text_in_order(unit, repeats, spans):
    text = unit * repeats
    pieces = excerpt(text, [{"start": start, "end": start + size} for start, size in spans])
    shown = "".join(piece.text for piece in pieces)
    assert len(shown) < 1500
    assert re.fullmatch(".+".join(map(re.escape, shown.split(f" {GAP} "))), text)
    assert marked(pieces) == [text[p["start"] : p["end"]] for _, p in pieces if p]
    if spans and sum(spans[0]) <= len(text):
        assert spans[0][0] in [phrase["start"] for _, phrase in pieces if phrase]


def test_direction_follows_most_letters_and_not_the_first():
    assert direction("BBC: שלום לכל העולם") == "rtl"
    assert direction("سلام means peace") == "ltr"
