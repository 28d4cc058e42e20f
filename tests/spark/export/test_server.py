import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyx_spark.cli.main import main
from keyx_spark.errors import UsageError
from keyx_spark.settings.export import ExportSettings
from keyx_spark.spark.export_server import Server

URL = "https://127.0.0.1:9"


def server(url=URL, **settings):
    return Server.from_settings(ExportSettings(url=url, **settings))


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


@pytest.mark.parametrize(
    ("given_url", "url"),
    [
        ("HTTPS://localhost/", "https://localhost:443"),
        (" http://localhost/search/ ", "http://localhost:80/search"),
        ("http://[::1]:9200", "http://[::1]:9200"),
    ],
)
def test_a_url_means_what_it_means_to_a_browser(given_url, url):
    assert server(given_url).url == url


@given(st.text("ab:/@#?[]é ", max_size=8))
def test_a_password_in_the_url_is_used_and_never_shown(password):
    settings = ExportSettings(url=f"https://me:s3cret{password}@127.0.0.1:9")
    found = Server.from_settings(settings)
    assert (found.url, found.authorization) == (URL, basic(f"me:s3cret{password}"))
    assert "s3cret" not in repr(found) + repr(settings)


@pytest.mark.parametrize(
    "url",
    ["me:s3cret@localhost", "https://me:s3cret", "https://me:s3cret@", "https://s3cret@localhost"],
)
def test_a_malformed_url_is_not_quoted(url, capsys):
    assert main(["export", "index", "--url", url, "--target", "docs"]) == 2
    assert "s3cret" not in str(capsys.readouterr())


def test_spark_submit_may_not_be_given_a_password(monkeypatch):
    monkeypatch.setenv("PYSPARK_GATEWAY_PORT", "1")
    with pytest.raises(UsageError, match="Spark UI"):
        server("https://me:s3cret@127.0.0.1:9")


def test_credentials_from_the_environment(monkeypatch):
    assert server().authorization is None
    monkeypatch.setenv("KEYX_API_KEY", "a2V5==\n")
    assert server().authorization == "ApiKey a2V5=="
    monkeypatch.delenv("KEYX_API_KEY")
    monkeypatch.setenv("KEYX_USERNAME", "me")
    with pytest.raises(UsageError, match="both"):
        server()
    monkeypatch.setenv("KEYX_PASSWORD", "pä:ss")
    assert server().authorization == basic("me:pä:ss")


def test_credentials_from_a_file_as_editors_save_it(tmp_path):
    file = tmp_path / "login"
    file.write_bytes(b"\xef\xbb\xbfme:s3cret\r\n\r\n")
    assert server(credentials_file=file).authorization == basic("me:s3cret")
    file.write_text("me\ns3cret\n")
    with pytest.raises(UsageError, match="one line"):
        server(credentials_file=file)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give --url and --target"),
        (["--target", "docs"], "Give --url and --target"),
        (["--url", URL, "--out", "files"], "Give one of them"),
        (["--url", URL, "--target", "docs-*"], "one search index"),
        (["--url", URL, "--target", "_all"], "one search index"),
        (["--url", URL, "--target", "docs", "--target-field", "a.b"], "top-level field"),
        (["--url", URL, "--target", "docs", "--ca-file", __file__], "no certificate"),
    ],
)
def test_wrong_arguments_are_refused_before_anything_is_sent(arguments, message, capsys):
    assert main(["export", "index", *arguments]) == 2
    assert message in capsys.readouterr().err
