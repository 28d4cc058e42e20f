import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.report.support import required


@pytest.fixture(autouse=True)
def no_credentials_and_no_waits(monkeypatch):
    for name in ("KEYX_USERNAME", "KEYX_PASSWORD", "KEYX_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("keyx_spark.spark.export_client.FIRST_WAIT", 0.001)


class Mock(ThreadingHTTPServer):
    """An empty search server. `on_bulk(ids)` gives a status for the request, or one per id."""

    def __init__(self, tls):
        super().__init__(("127.0.0.1", 0), MockHandler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.on_bulk = lambda ids: [200] * len(ids)
        self.pages = [{"hits": {"total": {"value": 0}, "hits": []}}]
        self.bulks = []
        self.authorizations = set()

    def answer(self, path, body, authorization):
        self.authorizations.add(authorization)
        shards = {"_shards": {"total": 1, "failed": 0}}
        if path.endswith("/_mapping"):
            return 200, {"docs": {"mappings": {}}} if not body else {}
        if "/_search" in path:
            return 200, shards | {"_scroll_id": "s"} | (self.pages.pop(0) if self.pages else {})
        if path != "/_bulk":
            return 200, shards
        ids = [json.loads(line)["update"]["_id"] for line in body.splitlines()[::2]]
        self.bulks.append(ids)
        statuses = self.on_bulk(ids)
        # Some proxies quote the request in their errors.
        error = {"error": {"type": "mock_exception", "reason": f"no, {authorization}"}}
        if isinstance(statuses, int):
            return statuses, error
        items = [{"status": status} | (error if status >= 400 else {}) for status in statuses]
        return 200, {"items": [{"update": item} for item in items]}


class MockHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        status, answer = self.server.answer(path, body, self.headers["authorization"])
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("x-elastic-product", "Elasticsearch")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def start_mock():
    started = []

    def start(tls=None):
        started.append(mock := Mock(tls))
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        return mock

    yield start
    for mock in started:
        mock.shutdown()
        mock.server_close()


OPENSEARCH_SETTINGS = """
discovery.type: single-node
network.host: 127.0.0.1
http.port: 0
transport.port: 0
node.portsfile: true
cluster.routing.allocation.disk.threshold_enabled: false
"""


@pytest.fixture(scope="module")
def opensearch_url():
    """A real server from the conda prefix that KEYX_TEST_OPENSEARCH names."""
    prefix = Path(required(os.environ.get("KEYX_TEST_OPENSEARCH"), "KEYX_TEST_OPENSEARCH"))
    installed = prefix / "libexec/opensearch"
    # OpenSearch refuses to run as root, and other users cannot enter pytest's folders.
    with tempfile.TemporaryDirectory(prefix="keyx-opensearch-") as folder:
        home = Path(folder)
        modules = [
            f"modules/{name}" for name in ("ingest-common", "lang-painless", "transport-netty4")
        ]
        for part in ("agent", "bin", "config", "lib", *modules):
            shutil.copytree(installed / part, home / part)
        for part in ("logs", "plugins", "tmp"):
            (home / part).mkdir()
        (home / "config/opensearch.yml").write_text(OPENSEARCH_SETTINGS)
        user = "nobody" if os.geteuid() == 0 else None
        for path in (home, *home.rglob("*")) if user else ():
            shutil.chown(path, user)
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": "-Xms384m -Xmx384m -XX:TieredStopAtLevel=1",
            "OPENSEARCH_TMPDIR": str(home / "tmp"),
        }
        with (home / "output").open("w") as output:
            server = subprocess.Popen(
                [home / "bin/opensearch"],
                cwd=home,
                env=environment,
                user=user,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            deadline = time.monotonic() + 600
            while "] started" not in (said := (home / "output").read_text()):
                assert server.poll() is None, said
                assert time.monotonic() < deadline, said
                time.sleep(0.2)
            yield "http://" + (home / "logs/http.ports").read_text().split()[0]
        finally:
            server.kill()
            server.wait()
