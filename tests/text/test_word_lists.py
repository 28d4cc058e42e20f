import pytest

from keyx_spark import Extractor
from keyx_spark.errors import DataError, UsageError
from keyx_spark.text.word_lists import entries
from tests.support import phrases


@pytest.fixture
def load(tmp_path):
    def entries_of(name, content):
        path = tmp_path / "list.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return entries(getattr(Extractor(**{name: path}).recipe.word_lists, name))

    return entries_of


@pytest.mark.parametrize(
    "content",
    [
        "café\nwine list",
        "\ufeffcafé\r\nwine list\r\n",
        "café\rwine list\r",
        "# Menu words\n###\n\n  café \t\n\nwine list\n\n",
        '"café",,\n"wine list",,\n,,\n',
        "café;\nwine list;\n",
    ],
)
def test_a_list_as_editors_and_spreadsheets_save_it(load, content):
    assert load("blocked", content) == ["café", "wine list"]


def test_entries_may_hold_signs(load):
    terms = ["C#", "#MeToo", "Washington, D.C."]
    assert load("protected", "\n".join(terms)) == terms
    assert load("protected", "Washington, D.C.") == ["Washington, D.C."]
    assert load("protected", '"Paris, Texas"\n"Rome, Ohio"') == ["Paris, Texas", "Rome, Ohio"]


@pytest.mark.parametrize(
    "content",
    ["foo\nbar", "foo, bar", "foo bar", '["foo", "bar"]', "#my list\nfoo | a remark\nbar"],
)
def test_stop_words_may_share_a_line(load, content):
    assert load("extra_stop_words", content) == ["foo", "bar"]


@pytest.mark.parametrize(
    "line",
    [
        "car, motor car",
        "car\tmotor car",
        "car;motor car;;",
        '"car","motor car"',
        "motor car => car",
    ],
)
def test_synonyms_as_spreadsheets_and_search_engines_write_them(load, line):
    assert load("synonyms", line) == ["car\tmotor car"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("blocked", "café".encode("utf-16"), "Save it as UTF-8"),
        ("blocked", "café".encode("cp1252"), "Save it as UTF-8"),
        ("blocked", "cat, dog, fish", "one entry per line"),
        ("vocabulary", "id,term\n1,cat\n2,dog", "one entry per line"),
        ("vocabulary", "cat\t12\ndog\t7", "one entry per line"),
        ("vocabulary", "# nothing yet\n", "no entries"),
        ("synonyms", "car = automobile", "one wording only"),
    ],
)
def test_a_file_that_cannot_be_meant_is_refused(load, name, content, message):
    with pytest.raises(DataError, match=message):
        load(name, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"blocked file .*absent\.txt"):
        Extractor(blocked=tmp_path / "absent.txt")


def test_a_file_acts_like_its_entries(tmp_path):
    (tmp_path / "blocked.txt").write_text("Cats\n")
    assert list(phrases("A cat has fur.", blocked=str(tmp_path / "blocked.txt"))) == ["fur"]
