import pytest

from keyx_spark.errors import DataError
from keyx_spark.settings.corpus import CorpusSettings
from keyx_spark.spark.corpus import check_ids, select_corpus


def table(spark, names, rows):
    return spark.sql(f"select * from values {rows} as corpus({names})")


def test_names_match_in_any_case_and_the_title_comes_first(spark):
    rows = "(1, 'Title', struct('text' as Body), 'en'), (2, null, struct('alone' as Body), null)"
    documents = table(spark, "`Doc.No`, TITLE, page, Language", rows)
    settings = CorpusSettings(id_col="doc.no", text_col="page.body", title_col="title")
    assert select_corpus(documents, settings).collect() == [
        (1, b"Title\n\ntext", "en"),
        (2, b"alone", None),
    ]


@pytest.mark.parametrize(
    ("names", "row", "settings", "message"),
    [
        ("id, body", "(1, 'a')", {}, "no column 'text'. Its columns: id, body. .* text_col"),
        ("id, text", "(1, 2)", {}, "int in the column 'text'"),
        ("id, text", "(array(1), 'a')", {}, "array<int> in the column 'id'"),
        ("id, text, `Text `", "(1, 'a', 'b')", {}, "several columns 'text'"),
        ("id, text", "(1, 'a')", {"language_col": "lang"}, "no column 'lang'"),
    ],
)
def test_a_missing_or_mistyped_column_is_explained(spark, names, row, settings, message):
    with pytest.raises(DataError, match=message):
        select_corpus(table(spark, names, row), CorpusSettings(**settings))


@pytest.mark.parametrize(
    ("values", "delimiter", "expected"),
    [
        (["array(' a ', null, '')", "null"], None, [["a"], None]),
        (["'a; b, c;'", "'d, e'", "'f\\n\\tg|h'"], None, [["a", "b, c"], ["d, e"], ["f g", "h"]]),
        (["'a, b'", "''", "\"['c;', 'd']\""], None, [["a", "b"], [], ["c;", "d"]]),
        (["'a; b.c'"], ".", [["a; b", "c"]]),
    ],
)
def test_gold_is_a_list_or_a_delimited_string(spark, values, delimiter, expected):
    documents = table(spark, "id, text, keyphrases", ", ".join(f"(1, '', {v})" for v in values))
    corpus = select_corpus(documents, CorpusSettings(keyphrase_delimiter=delimiter), gold=True)
    assert [row.keyphrases for row in corpus.collect()] == expected


def test_null_and_repeated_ids_are_refused(spark):
    with pytest.raises(DataError, match="null in 1 of the rows"):
        check_ids(table(spark, "id", "(1), (null)"))
    with pytest.raises(DataError, match=r"repeated: 'a' \(2 times\)\."):
        check_ids(table(spark, "id", "('a'), ('b'), ('a')"))
    check_ids(table(spark, "id, source", "('a', 0), ('a', 1)"))
