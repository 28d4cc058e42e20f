import shutil

import pytest

from keyx_spark.report import contents as limits
from keyx_spark.report.contents import (
    Contents,
    Failure,
    Health,
    Phrase,
    Sample,
    Samples,
    Topic,
    Topics,
    Trends,
)
from keyx_spark.report.index_page import render_report
from tests.report.support import required

MARKUP = "</script><img src=x><b>bold</b> &amp; \"'"
HEBREW = "IBM מפתחת רשתות עצביות כבר שנים."


def health(note="a note", failures=1):
    counts = dict.fromkeys(("empty", "too_large", "reused", "deleted"), 0)
    counts |= {"documents": 100, "extracted": 100, "ok": 90, "error": 10}
    return Health(
        run="000002",
        facts={"method": note},
        counts=counts,
        seconds=2.0,
        megabytes=1.0,
        languages=[(note, 100)],
        keyphrases=6,
        regions={"positive": 3, "boundary": 2, "negative": 1},
        failures=[Failure("error", note, 1, note)] * failures,
        distinct_phrases=5000,
    )


def mark(start, end, region="positive"):
    return {"start": start, "end": end, "region": region, "score": 0.5, "count": 1}


def test_the_page_stays_under_5_mb_with_every_list_full_of_the_costliest_text():
    huge = "'" * 100_000  # five bytes each in HTML, and six in JSON
    phrases = [Phrase(huge, huge, 10**12, 10**12, 10**6)] * limits.MOST_PHRASES
    marks = [mark(start, start + 200) for start in range(0, 3000 * limits.MOST_MARKS, 3000)]
    trend = phrases[: limits.MOST_TRENDS]
    topics = [Topic(number, 5, [(huge, huge)] * 10) for number in range(limits.MOST_TOPICS)]
    contents = Contents(
        huge,
        health(huge, limits.MOST_FAILURES),
        phrases,
        Trends(100, True, trend, trend),
        Samples([Sample(huge, huge, huge, marks)] * limits.MOST_SAMPLES, 100, 0),
        Topics(huge, 500, topics, [(huge, huge, 1.0)] * 800),
    )
    assert len(render_report(contents)) < 5_000_000


@pytest.fixture(scope="module")
def browser():
    chromium = required(shutil.which("chromium"), "chromium")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*quiet, "--disable-quic"])


@pytest.fixture
def page(browser, tmp_path):
    """A report with markup wherever users' text goes. It may neither fail nor fetch."""
    labels = [MARKUP, "Neural networks", "Réseau neuronal", "רשתות עצביות"]
    labels += [f"filler {number}" for number in range(100)] + ["social network"]
    phrases = [Phrase(label.lower(), label, 200 - n, 150, 0) for n, label in enumerate(labels)]
    samples = [
        Sample(MARKUP, MARKUP, f"😀 {MARKUP}", [mark(2, 11, "boundary")]),
        Sample("hebrew", "he", HEBREW, [mark(4, 9), mark(10, 22)]),
    ]
    topic = Topic(0, 50, [(phrase.key, phrase.label) for phrase in phrases[:4]])
    contents = Contents(
        MARKUP,
        health(MARKUP),
        phrases,
        Trends(80, True, phrases[:1], phrases[:1]),
        Samples(samples, 2, 0),
        Topics(MARKUP, 1, [topic], [(phrases[1].key, phrases[2].key, 0.5)]),
    )
    (file := tmp_path / "report.html").write_bytes(render_report(contents))
    page, events = browser.new_page(), []
    page.set_default_timeout(120_000)
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error))
    page.goto(file.as_uri())
    yield page
    page.close()
    assert events == [file.as_uri()]


@pytest.mark.integration
def test_the_search_box_finds_phrases_whatever_their_case_and_accents(page):
    def found(query):
        page.fill("#search", query)
        return page.locator("#phrase-rows .phrase").all_text_contents()

    assert found("NETWORK") == ["Neural networks", "social network"]
    assert found("neuronal reseau") == ["Réseau neuronal"]
    assert found("רשתות") == ["רשתות עצביות"]
    assert found(".*") == []
    assert page.text_content("#found") == "No phrase matches."
    assert len(found("filler")) == 15
    page.click("#more")
    assert page.text_content("#found") == "60 of 100"


@pytest.mark.integration
def test_markup_stays_text(page):
    assert page.locator("img, b:text('bold')").count() == 0
    for place in ("h1", ".phrase", "#rising bdi", "#failures bdi", ".topics h3", ".sample bdi"):
        assert page.locator(place).first.text_content() == MARKUP
    assert page.locator(".document").first.text_content() == f"😀 {MARKUP}"
    assert page.text_content(".document mark.boundary") == "</script>"
    assert MARKUP.startswith(page.locator("#map text").first.text_content().rstrip("…"))


@pytest.mark.integration
def test_right_to_left_text_starts_at_the_right(page):
    document = page.locator(".document[lang=he]")
    first, second = (mark.bounding_box() for mark in document.locator("mark").all())
    box = document.bounding_box()
    assert second["x"] < first["x"]
    # Only the Latin name, which comes first, stands between the first mark and the right edge.
    assert 15 < box["x"] + box["width"] - first["x"] - first["width"] < 60


@pytest.mark.integration
def test_pointing_at_the_map_shows_a_phrases_neighbours(page):
    page.hover("#map text:text('Neural networks')")
    near = page.locator("#map text.near").all_text_contents()
    assert near == ["Neural networks", "Réseau neuronal"]
