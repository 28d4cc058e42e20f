import pytest

from tests.support import keywords, phrases, pieces, result


@pytest.mark.parametrize(
    "noise",
    [
        "https://example.com/docs/page_(one)?query=solar&amp;lang=en#top",
        "HTTP://EXAMPLE.COM/PAGE",
        "www.example.de",
        "example.org",
        "news.example.co.uk/world",
        "example.pl/strona",
        "https://ru.example.org/wiki/Машинное_обучение",
        "https://ja.example.org/wiki/機械学習",
        "doi:10.1000/xyz123",
        "Jane.Doe+news@example.com",
        "<mailto:jane@example.com>",
        "иван@пример.рф",
        "<br  />",
        "<div class=wide id=main>",
        "<a href='page>one' title=\"big > small\">",
        '<img\n  src="photo.png"\n  alt = "nice photo">',
        "<td nowrap>",
        "<my-element></my-element><o:p>",
        "<!DOCTYPE html><?xml version='1.0'?>",
        "<!-- hidden <b>remark</b> > here -->",
        "<script async>if (first<second) alert('text')</script>",
        "<STYLE>body { color: red }</STYLE>",
        "&lt;div class=&quot;wide&quot;&gt;&lt;/div&gt;",
        "&nbsp;&mdash;&#8212;&#x1F600;&amp;nbsp;&unknown;&nbsp",
        "[](../docs/page.md)",
    ],
)
def test_addresses_and_markup_give_no_words(noise):
    assert pieces(f"cats, {noise} dogs") == ["cats", "dogs"]
    assert sorted(phrases(f"Cats are {noise} like dogs")) == ["Cats", "dogs"]
    assert result(noise)["status"] == "empty"


@pytest.mark.parametrize(
    "text",
    [
        "if a<b and cats>dogs",
        "for i<n and cats with k=3 when dogs>0",
        "for i<n, k=3, cats, dogs>0",
        "x < cats and dogs > y",
        "<![CDATA[cats and dogs]]>",
        "<!-- cats and dogs",
        "<script>cats and dogs",
        "[cats](https://example.com), **dogs**",
    ],
)
def test_text_that_only_looks_like_markup_is_kept(text):
    assert {"cats", "dogs"} <= set(keywords(text))


def test_entities_are_read_as_their_characters_with_offsets_into_the_original():
    text = "<p>Caf&eacute;&nbsp;cr&#232;me</p><li>AT&amp;T</li>"
    found = phrases(text, method="three-way")
    assert {shown: text[p["start"] : p["end"]] for shown, p in found.items()} == {
        "Café crème": "Caf&eacute;&nbsp;cr&#232;me",
        "AT&T": "AT&amp;T",
    }


def test_an_address_leaves_the_text_after_it():
    assert pieces("See https://example.com. Cats sleep") == ["See", "Cats sleep"]
    assert "机器" in keywords("https://example.com机器学习", "zh")
