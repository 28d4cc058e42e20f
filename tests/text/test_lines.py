import textwrap

import pytest

from tests.support import keys, phrases, pieces

PROSE = {
    "en": "We train deep neural networks on the Hidden Markov Model Toolkit at Carnegie Mellon "
    "University. Convolutional neural networks beat support vector machines in New York, and "
    "Dr. Smith ships Windows 11 drivers with pre- and post-processing for "
    "modern NVIDIA GPU clusters",
    "de": "Die Forscher untersuchen künstliche Intelligenz und maschinelles Lernen seit Jahren. "
    "Dabei helfen neuronale Netze und große Datenmengen der deutschen Wirtschaft sehr.",
    "hi": "भारत में कृत्रिम बुद्धिमत्ता का विकास तेज़ी से हो रहा है। मशीन लर्निंग मॉडल स्वास्थ्य सेवा और "
    "कृषि क्षेत्र में उपयोगी हैं। सरकार नई शिक्षा नीति बना रही है।",
}
BODY = "are large machines that stand in fields and turn all day, as everybody knows."
ITEMS = ["red apples", "green pears", "fresh whole grain bread loaf", "oat milk"]


@pytest.mark.parametrize("language", PROSE)
@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n  "])
def test_a_hard_wrap_is_a_space_at_any_width(language, newline):
    text = PROSE[language]
    expected = keys(text, language, method="three-way")
    for width in range(28, 130, 3):
        wrapped = newline.join(textwrap.wrap(text, width, break_on_hyphens=False))
        assert keys(wrapped, language, method="three-way") == expected, wrapped


@pytest.mark.parametrize("width", range(14, 24))
def test_chinese_is_wrapped_inside_its_words(width):
    text = "卷积神经网络是深度学习的重要模型。"
    text += "研究人员使用卷积神经网络处理图像识别任务和自然语言处理问题。"
    found = phrases("\n".join(textwrap.wrap(text, width)), "zh", method="three-way")
    assert set(found) == set(phrases(text, "zh", method="three-way"))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("neural\nnetworks", "neural networks"),
        (f"Neural\nnetworks {BODY}", "Neural networks"),
        ("We study it as a Hidden Markov\nModel again.", "Hidden Markov Model"),
        ("It is state-of-the-\nart again.", "state-of-the-art"),
        ("It is infor\u00ad\nmation again.", "infor\u00admation"),
        ("- deep neural\n  networks\n- trees", "deep neural networks"),
    ],
)
def test_a_single_wrap_is_a_space(text, phrase):
    assert phrase in phrases(text, method="three-way")


@pytest.mark.parametrize(
    "body", ["Wind turbines spin.", f"Wind turbines {BODY}", f"IBM mills {BODY * 3}"]
)
@pytest.mark.parametrize(
    "title",
    ["Solar Power", "Solar power", "SOLAR POWER", "New trends in German solar power", "Energy"],
)
def test_a_title_ends_a_phrase(title, body):
    assert pieces(f"{title}\n{body}")[0] == title
    assert title in pieces(f"It was late.\n{title}\n{body}")


@pytest.mark.parametrize(
    "text",
    [
        "solar power\n\nwind turbines",
        "solar power\r\n \r\nwind turbines",
        "solar power\fwind turbines",
        "## solar power\nwind turbines",
        "solar power\n=====\nwind turbines",
        "<h1>solar power</h1>wind turbines",
        "| solar power | wind turbines |",
    ],
)
def test_a_heading_or_paragraph_ends_a_phrase(text):
    assert pieces(text) == ["solar power", "wind turbines"]


@pytest.mark.parametrize(
    "marker", ["", "- ", "* ", "+ ", "• ", "– ", "  - ", "{}. ", "{}) ", "({}) "]
)
@pytest.mark.parametrize("case", [str.lower, str.capitalize, str.upper])
def test_a_list_item_ends_a_phrase(marker, case):
    items = [case(item) for item in ITEMS]
    listed = "\n".join(marker.format(number) + item for number, item in enumerate(items, 1))
    for text in (listed, f"We have these:\n{listed}", f"They {BODY}\n{listed}\nThey {BODY}"):
        assert set(items) <= set(pieces(text)), text


def test_a_chinese_title_ends_a_phrase():
    assert pieces("机器学习\n神经网络是深度学习的重要模型和研究方向。", "zh")[0] == "机器 学习"
