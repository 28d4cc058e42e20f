from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.text.language.word_table import MISSING, Words, WordTable

WORDS = st.lists(st.text("ab\0é𐌰", max_size=4) | st.text(), unique=True)


@given(WORDS, WORDS)
def test_rows_are_those_of_a_dict(listed, others):
    rows = {word: row for row, word in enumerate(listed, start=7)}
    words = others + listed
    found = WordTable(listed, first_row=7).rows(Words.of(words))
    assert found.tolist() == [rows.get(word, MISSING) for word in words]
