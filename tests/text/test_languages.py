import pytest

from keyx_spark.settings.extraction import METHODS
from keyx_spark.text import gap
from tests.support import extractor, keys, keywords, phrases, pieces, result

FRENCH = "Le pays développe l'énergie solaire. Il mise sur l'énergie solaire et sur les éoliennes."
# A text, a phrase that it repeats, and one of its stop words.
TEXTS = {
    "fr": (FRENCH, "énergie solaire", "les"),
    "de": (
        "Künstliche Intelligenz ist neu, und künstliche Intelligenz ist teuer.",
        "künstliche Intelligenz",
        "und",
    ),
    "es": (
        "El cambio climático es grave, y el cambio climático no se detiene.",
        "cambio climático",
        "el",
    ),
    "it": (
        "Parliamo dell'energia solare, perché l'energia solare è pulita.",
        "energia solare",
        "perché",
    ),
    "ru": ("Это машинное обучение, и машинное обучение уже здесь.", "машинное обучение", "это"),
    "tr": ("Bu yapay zeka ve o yapay zeka için çok önemli bir gelişme.", "yapay zeka", "için"),
    "hi": ("यह कृत्रिम बुद्धिमत्ता है। कृत्रिम बुद्धिमत्ता का विकास हो रहा है।", "कृत्रिम बुद्धिमत्ता", "है"),
    "as": ("অসমৰ চাহ উদ্যোগ। চাহ উদ্যোগ আৰু কৃষি। চাহ উদ্যোগ।", "চাহ উদ্যোগ", "আৰু"),
    "ar": ("ما هو الذَّكاء الاصطناعي؟ هذا هو الذَّكاء الاصطناعي في الطب.", "الذَّكاء الاصطناعي", "في"),
    "he": ("זאת בִּינָה מלאכותית. בִּינָה מלאכותית היא תחום של מדע.", "בִּינָה מלאכותית", "של"),
    "ko": ("기계 학습, 그리고 인공지능. 기계 학습 및 통계.", "기계 학습", "그리고"),
    "zh": ("机器学习是人工智能的分支。我们使用机器学习。", "机器学习", "我们"),
    "ja": ("機械学習は人工知能の分野です。これが機械学習です。", "機械学習", "です"),
    "th": ("ปัญญาประดิษฐ์เป็นสาขาของวิทยาศาสตร์ และปัญญาประดิษฐ์", "ปัญญาประดิษฐ์", "และ"),
}


@pytest.mark.parametrize("method", ["cascade", "three-way"])
def test_one_corpus_mixes_languages(method):
    texts = [text for text, _, _ in TEXTS.values()]
    rows = extractor(method=method).extract(texts).to_pylist()
    assert [row["language"] for row in rows] == list(TEXTS)
    for row, (text, phrase, stop_word) in zip(rows, TEXTS.values(), strict=True):
        assert phrase in [text[found["start"] : found["end"]] for found in row["keyphrases"]]
        assert stop_word not in [word["text"].lower() for word in row["keywords"]]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_splits_off_elisions(method):
    found = keywords(FRENCH, "fr", method=method)
    assert found
    assert not [word for word in found if "'" in word]


def test_the_row_wins_over_the_setting_and_the_setting_over_detection():
    tags = ["EN", "en-US", "pt_BR", "eng", None, ""]
    found = extractor(language="de").extract([FRENCH] * 6, tags)["language"].to_pylist()
    assert found == ["en", "en", "pt", "en", "de", "de"]


@pytest.mark.parametrize("text", ["Neural networks", "Data mining", "Solar panel prices", "GPU"])
def test_short_english_is_english(text):
    assert result(text, None)["language"] == "en"


def test_no_stop_list_swallows_content_words():
    words = ["computer", "information", "system", "web", "text", "index", "research", "value"]
    assert sorted(keywords(", ".join(words))) == sorted(words)


def test_a_language_without_lists_works_on_statistics():
    assert "ulimwengu mpya" in phrases("ulimwengu mpya, habari. ulimwengu mpya.", "lg")


@pytest.mark.parametrize(
    ("language", "word"),
    [
        ("hi", "अर्थव्यवस्था"),
        ("hi", "परीक्\u200dषा"),
        ("as", "বিশ্ববিদ্যালয়ৰ"),
        ("ar", "مَدْرَسَةٌ"),
        ("fa", "کتاب\u200cخانه"),
        ("he", "יִשְׂרָאֵל"),
        ("he", 'צה"ל'),
        ("he", "בית־ספר"),
    ],
)
def test_a_word_stays_whole_with_its_marks_and_joiners(language, word):
    assert keywords(f"{word}.", language) == [word]


@pytest.mark.parametrize("mark", "।。؟!?！")
def test_each_script_ends_its_sentences(mark):
    assert pieces(f"solar power{mark} wind farm", end=gap.SENTENCE) == ["solar power", "wind farm"]


@pytest.mark.parametrize(
    ("language", "written", "plain"),
    [
        ("fr", "L’Énergie solaire", "énergie solaire"),
        ("fr", "qu'Airbus", "Airbus"),
        ("en", "Einstein’s", "Einstein"),
        ("en", "the workers'", "worker"),
        ("tr", "İSTANBUL'DA", "istanbul"),
        ("de", "STRASSE", "Straße"),
        ("ar", "مَدْرَسَة", "مدرسة"),
        ("ja", "カ\u3099ス", "ガス"),
        ("zh", "神\u00ad经", "神经"),
        ("zh", "&#31070;&#32463;", "神经"),
    ],
)
def test_spellings_of_a_word_share_its_key(language, written, plain):
    assert keys(written, language, method="three-way") == keys(plain, language, method="three-way")


def test_latin_terms_inside_chinese_stay_whole():
    assert {"GPU", "COVID-19", "C++"} <= set(keywords("我们使用GPU和C++分析COVID-19疫情。", "zh"))
