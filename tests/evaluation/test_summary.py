import json
from html.parser import HTMLParser

import pyarrow as pa
import pytest

from keyx_spark.evaluation.measures import Answer
from keyx_spark.evaluation.page import render
from keyx_spark.evaluation.tables import comparison_tables, score_table
from keyx_spark.evaluation.tally import Document

TEXT = "Graph theory helps neural networks."
GOLD = ["graph theory", "neural networks", "deep learning"]
DOCUMENTS = [Document(number % 2, f"d{number:02}", TEXT, "en", GOLD) for number in range(30)]
BOTH = Answer("ok", ["Neural network", "graph theory"], ["graph", "helps"])
ONE = Answer("ok", ["graph theory", "helps"], ["graph"])
NONE = Answer("missing", [], [])
ANSWERS = {
    "weak": [ONE] * 29 + [NONE],
    "strong": [BOTH, ONE] * 15,
    "close": [BOTH, ONE] * 14 + [ONE] * 2,
}


def find(system, **wanted):
    (score,) = [each for each in system["scores"] if wanted.items() <= each.items()]
    return score["precision"], score["recall"], score["f1"]


def test_each_figure_says_what_it_measures(summary_of):
    (system,) = summary_of(DOCUMENTS[:1], {"a": [BOTH]}, k=[2])["systems"]
    for match, gold, k, expected in [
        ("phrases", "all", 2, (100, 200 / 3, 80)),
        ("phrases", "present", 2, (100, 100, 100)),
        ("words", "all", 2, (100, 200 / 3, 80)),
        ("keywords", "all", None, (50, 100 / 6, 25)),
        ("keywords", "present", None, (50, 25, 100 / 3)),
    ]:
        found = find(system, match=match, gold=gold, k=k, average="document")
        assert found == pytest.approx(expected)


def test_each_k_is_scored_on_the_shortest_list_that_reaches_it(summary_of):
    answer = BOTH._replace(shorter=[(1, ["helps"])])
    (system,) = summary_of(DOCUMENTS[:1], {"a": [answer]}, k=[1, 2])["systems"]
    assert system["f1_by_k"][:2] == [{"k": 1, "f1": 0}, {"k": 2, "f1": 80}]


def test_documents_without_present_gold_are_left_out_of_those_figures_only(summary_of):
    documents = [DOCUMENTS[0], Document(0, "other", "Nothing here.", "en", ["graph"])]
    summary = summary_of(documents, {"a": [BOTH, ONE]}, k=[2], gold="present")
    assert summary["systems"][0]["f1"] == 100
    assert find(summary["systems"][0], match="phrases", gold="all", average="document")[2] == 40
    assert "no gold present in the text are left out: 1" in " ".join(summary["notes"])
    assert summary["systems"][0]["bootstrap"] is None


def test_an_input_with_nothing_to_score_has_no_figure(summary_of):
    documents = [DOCUMENTS[0], Document(1, "other", "Nothing here.", "en", ["graph"])]
    summary = summary_of(documents, {"a": [BOTH, ONE]}, k=[2], gold="present")
    assert summary["systems"][0]["f1_by_input"] == [100, None]
    assert comparison_tables(summary)[-1].rows == [["corpus-0", "100.0"], ["corpus-1", "no gold"]]


def test_only_a_real_difference_is_called_one(summary_of):
    summary = summary_of(DOCUMENTS, ANSWERS, k=[2], baseline_f1=45)
    ranking, baseline, by_input = comparison_tables(summary)
    assert [(row[0], row[1], row[-1]) for row in ranking.rows] == [
        ("strong", "60.0", "best"),
        ("close", "58.7", "may be chance"),
        ("weak", "38.7", "worse"),
    ]
    assert [row[-1] for row in baseline.rows] == ["better", "better", "not shown better"]
    assert [row[:2] for row in by_input.rows] == [["corpus-0", "80.0"], ["corpus-1", "40.0"]]
    assert summary["notes"] == ["Documents without a result score 0: 1 missing (weak)."]
    assert score_table(summary, "phrases", "all").rows[1][:5] == [
        "strong",
        "2",
        "75.0",
        "50.0",
        "60.0",
    ]


def test_the_worst_documents_come_with_hits_and_misses(summary_of):
    worst = summary_of(DOCUMENTS, ANSWERS)["systems"][0]["worst"]
    assert [example["id"] for example in worst[:2]] == ["d29", "d00"]
    assert [worst[1][group] for group in ("hits", "wrong", "missed", "absent")] == [
        ["graph theory"],
        ["helps"],
        ["neural networks"],
        ["deep learning"],
    ]


def test_batches_and_order_do_not_matter(summary_of):
    backwards = {name: answers[::-1] for name, answers in ANSWERS.items()}
    one, other = summary_of(DOCUMENTS, ANSWERS), summary_of(DOCUMENTS[::-1], backwards, batch=30)
    assert json.dumps(one, allow_nan=False) == json.dumps(other)


class Page(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_has_every_chart_and_keeps_markup_as_text(summary_of):
    markup = "<img src=x>"
    documents = [Document(0, markup, markup, "en", [markup]), *DOCUMENTS[1:]]
    rows = pa.table({"document": [0, 0, 1], "label": [1, 0, 0], "strength": [1.0, 0.0, 0.3]})
    summary = summary_of(documents, {markup: ANSWERS["strong"]}, keyword_rows=rows)
    page = Page(render(summary))
    assert [found["aria-label"] for _, found in page.tags if "aria-label" in found] == [
        "F1 against k",
        "density against F1@10",
        "density against normalised value",
    ]
    assert not {"img", "script"} & {tag for tag, _ in page.tags}
    assert f"{markup}\n" in page.text
    assert summary["feature_densities"][0]["keywords"][-1] == pytest.approx(25)


def test_a_page_of_one_document_without_a_hit_renders(summary_of):
    assert "at least 10 documents" in Page(render(summary_of(DOCUMENTS[:1], {"a": [NONE]}))).text
