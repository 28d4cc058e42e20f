import json
import random
import ssl

import pytest
import trustme

from keyx_spark.settings.export import ENGINES, ExportSettings
from keyx_spark.spark.export_bulk import MOST_EXAMPLES, Action, Outcome, send_all
from keyx_spark.spark.export_client import Client, RequestError
from keyx_spark.spark.export_server import Server
from keyx_spark.spark.export_target import Target


@pytest.fixture(params=ENGINES)
def connect(request):
    pytest.importorskip({"opensearch": "opensearchpy"}.get(request.param, request.param))
    return lambda url, **settings: Client(
        Server.from_settings(ExportSettings(url=url, engine=request.param, **settings))
    )


def send(client, ids, most=100):
    actions = [
        Action(id, "upsert", b'{"update":{"_id":%b}}\n{}' % json.dumps(id).encode()) for id in ids
    ]
    outcome = Outcome()
    with client:
        send_all(client, actions, most, outcome)
    return Outcome.from_json(outcome.to_json())


def test_only_what_a_busy_server_turned_away_is_sent_again(connect, start_mock):
    mock = start_mock()
    answers = iter([429, 503, [200, 429, 400], [200]])
    mock.on_bulk = lambda ids: next(answers)
    outcome = send(connect(mock.url), "abc")
    assert mock.bulks == [list("abc")] * 3 + [["b"]]
    assert outcome == Outcome({"upsert": 2, "rejected": 1}, [("c", "mock_exception: no, None")])


def test_every_document_is_accepted_once_whatever_the_back_pressure(connect, start_mock):
    mock, chance, accepted = start_mock(), random.Random(1), []

    def on_bulk(ids):
        if len(ids) > 5:
            return 413
        statuses = [chance.choice([200, 200, 429]) for _ in ids]
        accepted.extend(id for id, status in zip(ids, statuses, strict=True) if status == 200)
        return statuses

    mock.on_bulk = on_bulk
    ids = [f"{number:02}" for number in range(60)]
    assert send(connect(mock.url, request_retries=20), ids, most=16) == Outcome({"upsert": 60})
    assert sorted(accepted) == ids
    assert max(map(len, mock.bulks)) == 16


@pytest.mark.parametrize("answer", [429, [429]])
def test_a_server_that_stays_busy_ends_the_export(connect, start_mock, answer):
    mock = start_mock()
    mock.on_bulk = lambda ids: answer
    outcome = send(connect(mock.url, request_retries=2), "ab", most=1)
    assert mock.bulks == [["a"]] * 3
    assert "request_retries" in outcome.failure


def test_rejections_are_all_counted_and_some_listed(connect, start_mock):
    mock = start_mock()
    mock.on_bulk = lambda ids: [400] * len(ids)
    outcome = send(connect(mock.url), map(str, range(50)))
    assert (outcome.counts["rejected"], len(outcome.rejected)) == (50, MOST_EXAMPLES)


@pytest.mark.parametrize("answer", [401, 403, [400]])
def test_credentials_that_a_server_quotes_are_not_repeated(connect, start_mock, answer, caplog):
    mock = start_mock()
    mock.on_bulk = lambda ids: answer
    outcome = send(connect(mock.url.replace("//", "//me:s3cret@")), "a")
    assert mock.authorizations == {"Basic bWU6czNjcmV0"}
    assert len(mock.bulks) == 1
    assert outcome.failure or outcome.rejected
    assert "bWU6czNjcmV0" not in outcome.to_json() + caplog.text


def test_certificates_are_verified(connect, start_mock, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(ca_file := tmp_path / "ca.pem")

    def serve(name):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(tls)
        return start_mock(tls)

    mock, misnamed = serve("127.0.0.1"), serve("other.test")
    assert "set ca_file" in send(connect(mock.url), "a").failure
    assert "not trusted" in send(connect(misnamed.url, ca_file=ca_file), "a").failure
    assert not mock.authorizations | misnamed.authorizations
    assert send(connect(mock.url, ca_file=ca_file), "a") == Outcome({"upsert": 1})
    assert send(connect(misnamed.url, verify_tls=False), "a") == Outcome({"upsert": 1})


def test_a_server_that_speaks_no_tls_is_named(connect, start_mock):
    url = start_mock().url.replace("http:", "https:")
    failure = send(connect(url, request_retries=1, request_timeout=1), "a").failure
    assert failure.startswith(f"No answer from {url}")


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({}, "missed 1 documents"),
        ({"_shards": {"failed": 1, "failures": [{"reason": "gone"}]}}, "did not answer: gone"),
    ],
)
def test_a_target_that_was_read_in_part_is_an_error(connect, start_mock, second, message):
    mock = start_mock()
    first = {"hits": {"total": {"value": 2}, "hits": [{"_id": "a", "_index": "docs"}]}}
    mock.pages = [first, {"hits": {"hits": []}} | second]
    with connect(mock.url) as client, pytest.raises(RequestError, match=message):
        list(Target(client, ExportSettings(target="docs")).held(0, 1))
