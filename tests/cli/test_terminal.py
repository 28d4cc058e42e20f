import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.cli.terminal import printable


@given(st.text(st.characters()))
def test_nothing_is_left_for_a_terminal_to_obey(text):
    categories = set(map(unicodedata.category, printable(text)))
    assert not categories & {"Cc", "Cs", "Zl", "Zp"}


def test_wraps_become_spaces_and_joiners_stay():
    assert printable("solar\r\n  power\x07\u202e") == "solar power\\x07\\u202e"
    assert printable("می\u200cخواهم") == "می\u200cخواهم"
