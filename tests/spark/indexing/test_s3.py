"""Corpus, word list, model and index on a real S3 server: SeaweedFS, on loopback."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from importlib import resources

import pyarrow.fs
import pytest

from keyx_spark.recipe import Recipe
from keyx_spark.settings.extraction import ExtractionSettings
from tests.spark.indexing.support import by_id, expected, texts, write_corpus

pytestmark = pytest.mark.integration

ACCESS_KEY, SECRET_KEY = "keyx-test", "keyx-test-secret"

# One JVM for all commands. It is not the tests' own, since it needs the S3 connector's jars.
COMMANDS = """
import json, sys
from keyx_spark.cli.main import main
from keyx_spark.spark.session import spark_session

conf, commands = json.loads(sys.argv[1])
with spark_session("s3", conf=conf):
    for command in commands:
        assert main(command) == 0, command
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


@pytest.fixture
def endpoint(tmp_path):
    weed = os.environ.get("KEYX_TEST_WEED") or shutil.which("weed")
    if not weed:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("set KEYX_TEST_WEED to weed's path")
    credentials = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
    identity = {"name": "test", "credentials": credentials, "actions": ["Admin", "Read", "Write"]}
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    parts = ("master", "volume", "filer", "s3")
    names = [f"{part}.port{protocol}" for part in parts for protocol in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    flags = {
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "dir": tmp_path,
        "master.telemetry": "false",
        "master.peers": "none",
        "master.volumeSizeLimitMB": 64,
        "volume.minFreeSpace": "10MiB",
        "s3": "true",
        "s3.config": tmp_path / "s3.json",
        "s3.port.iceberg": 0,
        **ports,
    }
    command = [weed, "server", *(f"-{name}={value}" for name, value in flags.items())]
    with (
        (tmp_path / "weed.log").open("w") as log,
        subprocess.Popen(command, cwd=tmp_path, stdout=log, stderr=log) as server,
    ):
        try:
            for _ in range(1200):
                assert server.poll() is None, (tmp_path / "weed.log").read_text()
                with contextlib.suppress(OSError):
                    socket.create_connection(("127.0.0.1", ports["s3.port"])).close()
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{ports['s3.port']}"
        finally:
            server.kill()


def connector_settings(endpoint):
    jars = resources.files("pyspark") / "jars"
    (hadoop,) = [jar.name for jar in jars.iterdir() if jar.name.startswith("hadoop-client-api-")]
    version = hadoop.removeprefix("hadoop-client-api-").removesuffix(".jar")
    s3a = {
        "endpoint": endpoint,
        "endpoint.region": "us-east-1",
        "path.style.access": "true",
        "connection.ssl.enabled": "false",
        # Named, since the default chain would ask the cloud's metadata address.
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "access.key": ACCESS_KEY,
        "secret.key": SECRET_KEY,
    }
    return {"spark.jars.packages": f"org.apache.hadoop:hadoop-aws:{version}"} | {
        f"spark.hadoop.fs.s3a.{name}": value for name, value in s3a.items()
    }


def test_index_update_and_show(endpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    s3 = pyarrow.fs.S3FileSystem(
        access_key=ACCESS_KEY,
        secret_key=SECRET_KEY,
        region="us-east-1",
        endpoint_override=endpoint,
        allow_bucket_creation=True,
    )
    first, second = texts(range(6)), texts(range(1, 8))
    files = {
        "first/part.parquet": write_corpus(tmp_path / "first", first).read_bytes(),
        "second/part.parquet": write_corpus(tmp_path / "second", second).read_bytes(),
        "blocked.txt": b"report\n",
    }
    model = Recipe.load(ExtractionSettings()).model
    files |= {f"model/{name}": content for name, content in model.files.items()}
    s3.create_dir("bucket")
    for name, content in files.items():
        with s3.open_output_stream(f"bucket/{name}") as stream:
            stream.write(content)

    index = "s3a://bucket/index"
    flags = ["--model=s3a://bucket/model", "--blocked=s3a://bucket/blocked.txt", "--keep-runs=1"]
    commands = [["index", f"s3a://bucket/{name}", index, *flags] for name in ("first", "second")]
    commands.append(["show", index, "--json"])
    script = [sys.executable, "-c", COMMANDS, json.dumps([connector_settings(endpoint), commands])]
    done = subprocess.run(script, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr

    assert "2 extracted, 5 reused, 1 deleted" in done.stdout
    shown = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    assert by_id(shown) == expected(second, blocked=["report"])
    # Objects only: SeaweedFS lists an emptied folder until its own cleaner removes it.
    listed = s3.get_file_info(pyarrow.fs.FileSelector("bucket/index/runs", recursive=True))
    runs = {info.path.split("/")[3] for info in listed if info.is_file and info.size}
    assert [run.partition("-")[0] for run in runs] == ["000002"]
