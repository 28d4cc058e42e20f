import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.spark.corpus.syntax import Malformed, check


def layout(format, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return check(format, (data[i : i + 3] for i in range(0, len(data), 3)), options)


@given(
    st.lists(st.tuples(st.text(), st.text(alphabet='a ,;\t"\r\n\\é'))),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_saves_passes(rows, separator, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([("id", "text"), *rows])
    found = layout("csv", file.getvalue())
    assert (found.options["sep"], found.header) == (separator, ["id", "text"])


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("csv", 'id,text\n1,a\n2,"open\n3,c\n', "unclosed quote in the row at line 3"),
        ("csv", 'id,text\n1,"say \\"hi\\" now"\n', "escape="),
        ("csv", 'id,text\n1,"a\nb"\n2,c,d\n', "3 fields in line 4, but 2"),
        ("csv", "id,text\n1,a\nrest of a text\n", "1 fields in line 3"),
        ("csv", "id,text\n1,a\r2,b\n", "mixes old Mac line ends .* line 3"),
        ("csv", "My export\n\nid,text\n1,a\n", "first line must name the columns"),
        ("csv", "id,text\n1,café\n".encode("cp1252"), "not UTF-8, near .*xe9"),
        ("json", '{"id": 1}\n\n{"id": 2}{"id": 3}\n', "line 3, column 10"),
        ("json", '{"id": 1}\n{"id": 2, "text": "cut', "line 2"),
        ("json", '{\n"id": 1\n}\n{\n"id": 2\n}\n', "line 4"),
        ("json", '{"id": 1}\n"text"\n', "no object at line 2"),
    ],
)
def test_a_fault_is_named_with_its_line(format, content, message):
    with pytest.raises(Malformed, match=message):
        layout(format, content)


def test_options_change_what_is_valid():
    assert layout("csv", 'id,text\n1,"say \\"hi\\""\n', escape="\\").header == ["id", "text"]
    assert layout("csv", 'id\ttext\n1\t"Hi," she said\n', quote="").options["sep"] == "\t"
    assert layout("csv", "id,né\n".encode("cp1252"), encoding="cp1252").header == ["id", "né"]


def test_a_blank_file_has_no_layout():
    assert layout("csv", "\n \n") is None
    assert layout("json", "") is None
