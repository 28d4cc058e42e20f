from itertools import islice

from benchmarks.generation import variations


def test_copies_differ_only_in_rare_words_and_keep_their_repetition():
    templates = ["The quokka met a Quokka in the city.", "It is here.", ""]
    copies = [table["text"].to_pylist() for table in islice(variations(templates, "en", 0), 20)]
    assert all(copy[1:] == templates[1:] for copy in copies)
    sentences = [copy[0].split() for copy in copies]
    assert len({words[1] for words in sentences}) > 15
    for words in sentences:
        assert words == f"The {words[1]} met a {words[1].capitalize()} in the city.".split()
