import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.text.language.codes import language_code
from keyx_spark.text.language.detection import detect_languages

SHORT_TEXTS = {
    "en": [
        "",
        "12345",
        "OK",
        "VPN error 809",
        "Kubernetes nginx redis kafka grafana",
        "SQL JDBC ODBC API SDK",
        "DE NOVO GENOME ASSEMBLY",
        "die casting machine",
        "Los Angeles Dodgers beat San Diego Padres",
        "Des Moines office printer offline",
        "Café menu redesign 🎉",
        "α-β pruning",
        "Review of 红楼梦 translations",
    ],
    "fr": [
        "Le chat dort",
        "Mot de passe oublié",
        "L'énergie solaire",
        "Le film The Lord of the Rings est sorti hier en France",
    ],
    "de": [
        "Der Drucker funktioniert nicht",
        "Passwort vergessen",
        "Passwort vergessen https://example.org/how-to-reset-the-password-of-your-account",
        "DAS WETTER IST SCHÖN",
    ],
    "es": ["El gato duerme", "No puedo iniciar sesión", "¿Dónde está la estación?"],
    "pt": ["A impressora não funciona"],
    "it": ["La stampante non funziona"],
    "nl": ["De printer werkt niet"],
    "pl": ["Energia słoneczna jest tania"],
    "tr": ["Güneş enerjisi çok ucuz ve kullanışlı"],
    "sw": ["Serikali imetangaza mpango mpya wa elimu kwa watoto wote"],
    "ru": ["Принтер не работает"],
    "uk": ["Сонячна енергія дуже дешева"],
    "el": ["Η ηλιακή ενέργεια"],
    "ar": ["الطاقة الشمسية مصدر متجدد"],
    "he": ["אנרגיה סולארית"],
    "hi": ["सौर ऊर्जा सस्ती है"],
    "th": ["ปัญญาประดิษฐ์"],
    "zh": ["机器学习", "使用 Kubernetes 部署 TensorFlow 模型"],
    "ja": ["機械学習の研究"],
    "ko": ["기계 학습"],
    "und": ["ᚠᚢᚦᚨᚱᚲ ᚷᚹᚺ", "𐌰𐌱𐌲𐌳"],
}
PARAGRAPHS = {
    "en": "Solar panels on the roofs of the city's schools now supply a fifth of their power. "
    "Officials find that the first installations paid for themselves within nine years, and "
    "they plan to fit batteries so that classrooms stay lit when the grid fails in winter. ",
    "fr": "Les panneaux solaires posés sur les écoles de la ville fournissent désormais un "
    "cinquième de leur électricité. L'équipe municipale confirme que les premières installations "
    "sont déjà rentables, et prévoit d'ajouter des batteries afin d'éclairer les classes. ",
    "de": "Die Solaranlagen auf den Dächern der städtischen Schulen liefern inzwischen ein Fünftel "
    "ihres Stroms. Nach Angaben der Verwaltung haben sich die ersten Anlagen nach neun Jahren "
    "bezahlt gemacht, und künftig sollen Batterien die Klassenräume im Winter versorgen. ",
}
SCRIPT = "<script>// check that the user has the right to see this page\n</script>" * 40
DISGUISES = {
    "CRLF and BOM": lambda text: "\ufeff" + text.replace(". ", ".\r\n"),
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "ligatures": lambda text: text.replace("fi", "ﬁ"),
    "soft hyphens": lambda text: text.replace("a", "a\u00ad").replace("e", "e\u00ad"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "curly quotes": lambda text: text.replace("'", "’"),
    "capitals": str.upper,
    "control characters": lambda text: text.replace(" ", " \x00\x1b\ud800"),
    "page": lambda text: f"<html><body><p class='the main text'>{text}</p>{SCRIPT}</body></html>",
    "entities": lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    "links": lambda text: text.replace(". ", ". https://example.org/the/latest/news-of-the-day "),
    "English heading": lambda text: "Solar power and the future of our schools\n\n" + text,
}


@pytest.mark.parametrize("language", SHORT_TEXTS)
def test_short_texts(language):
    texts = SHORT_TEXTS[language]
    assert dict(zip(texts, detect_languages(texts), strict=True)) == dict.fromkeys(texts, language)


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("length", [80, 250, 3000])
def test_how_a_text_is_saved_does_not_matter(disguise, length):
    texts = [DISGUISES[disguise]((text * 20)[:length]) for text in PARAGRAPHS.values()]
    assert detect_languages(texts) == list(PARAGRAPHS)


def test_an_english_abstract_or_quotation_does_not_outweigh_the_body():
    english, french = PARAGRAPHS["en"], PARAGRAPHS["fr"]
    texts = [english + french * 3, french * 3 + english + french * 3, french * 6 + english]
    assert detect_languages(texts) == ["fr"] * 3


def test_a_language_does_not_depend_on_the_other_texts():
    texts = [text for texts in SHORT_TEXTS.values() for text in texts] + [*PARAGRAPHS.values()]
    alone = [detect_languages([text])[0] for text in texts]
    assert detect_languages(texts * 20) == alone * 20
    assert detect_languages(texts[::-1]) == alone[::-1]


@given(st.text(st.characters(), max_size=400), st.sampled_from([1, 30]))
def test_any_unicode_gets_a_code(text, repeats):
    (code,) = detect_languages([text * repeats])
    assert code == "und" or language_code(code) == code


def test_every_code_point_is_accepted():
    texts = [chr(point) * 2 for point in range(0x20000)]
    texts += [chr(point) * 2 for point in range(0x2FA00, 0x110000, 0xFF)]
    assert len(detect_languages([" ".join(texts[i : i + 64]) for i in range(0, len(texts), 64)]))
