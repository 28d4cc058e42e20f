"""A search server's address, credentials and trust, read and checked on the driver."""

import base64
import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from keyx_spark.errors import UsageError
from keyx_spark.settings.export import ExportSettings

CREDENTIALS_REMEDY = "Set KEYX_USERNAME and KEYX_PASSWORD, or KEYX_API_KEY, or credentials_file."


@dataclass(frozen=True)
class Server:
    """Reaches the executors inside the tasks: never in Spark's settings, a plan or a file."""

    url: str
    engine: str
    verify_tls: bool
    retries: int
    timeout: float
    authorities: str | None = field(repr=False)
    authorization: str | None = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def from_settings(cls, settings: ExportSettings) -> Self:
        url, login = _split_url(settings.url or "")
        authorization, secrets = _authorization(login, settings.credentials_file)
        if settings.ca_file and not url.startswith("https:"):
            raise UsageError("ca_file is set, but url is not encrypted. Start it with https://.")
        return cls(
            url=url,
            engine=settings.engine,
            verify_tls=settings.verify_tls,
            retries=settings.request_retries,
            timeout=settings.request_timeout,
            authorities=_authorities(settings.ca_file) if settings.ca_file else None,
            authorization=authorization,
            secrets=secrets,
        )

    def redact(self, text: str) -> str:
        """Servers and proxies may quote a request's credentials in their answer."""
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return text


def _split_url(text: str) -> tuple[str, str | None]:
    """The URL without its USER:PASSWORD, and those. No message quotes the URL."""
    malformed = UsageError("url must read https://HOST:PORT or http://HOST:PORT.")
    # Passwords are pasted unescaped, so the login is all that stands before the last @.
    found = re.fullmatch(r"(https?)://(?:(.*)@)?([^@?#\s]+)", text.strip(), re.IGNORECASE)
    if not found:
        raise malformed
    scheme, login = found[1].lower(), found[2]
    try:
        parts = urlsplit(f"{scheme}://{found[3]}")
        port = parts.port
    except ValueError:
        raise malformed from None
    if not parts.hostname or port == 0:
        raise malformed
    host = parts.netloc.rstrip(":")
    if port is None:  # opensearch-py would choose 9200
        host += ":443" if scheme == "https" else ":80"
    return f"{scheme}://{host}{parts.path.rstrip('/')}", unquote(login) if login else None


def _authorization(login: str | None, file: str | None) -> tuple[str | None, tuple[str, ...]]:
    """The Authorization header, and the strings that no message may hold."""
    if login and "PYSPARK_GATEWAY_PORT" in os.environ:
        raise UsageError(
            "url holds credentials, and spark-submit shows its arguments in the Spark UI. "
            f"Take them out of it. {CREDENTIALS_REMEDY}"
        )
    if login and file:
        raise UsageError("Both url and credentials_file give credentials. Keep one.")
    if login and ":" not in login:
        raise UsageError(f"url names a user but no password. Take it out. {CREDENTIALS_REMEDY}")
    secret = login or (_read_secret(file) if file else _environment_secret())
    if not secret:
        return None, ()
    if ":" in secret:
        token = base64.b64encode(secret.encode(errors="surrogateescape")).decode()
        return f"Basic {token}", tuple(filter(None, (token, secret.partition(":")[2])))
    if not re.fullmatch(r"[!-~]+", secret):
        raise UsageError("The credentials are neither USER:PASSWORD nor an encoded API key.")
    return f"ApiKey {secret}", (secret,)


def _environment_secret() -> str:
    user, password, key = (
        os.environ.get(f"KEYX_{name}", "").strip("\r\n")
        for name in ("USERNAME", "PASSWORD", "API_KEY")
    )
    if bool(user) != bool(password) or (user and key):
        raise UsageError("Set either both KEYX_USERNAME and KEYX_PASSWORD, or KEYX_API_KEY alone.")
    if ":" in key:  # an API key's id and secret, not yet encoded
        key = base64.b64encode(key.strip().encode()).decode()
    return f"{user}:{password}" if user else key.strip()


def _read_secret(path: str) -> str:
    lines = [line for line in _read(path, "credentials_file").split("\n") if line.strip()]
    if len(lines) != 1:
        raise UsageError("credentials_file must hold one line: USER:PASSWORD, or an API key.")
    return lines[0] if ":" in lines[0] else lines[0].strip()


def _authorities(path: str) -> str:
    # Bundles carry comments in any script, which the ssl module refuses.
    pem = _read(path, "ca_file").encode("ascii", "ignore").decode()
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (ssl.SSLError, ValueError):
        raise UsageError(f"ca_file {path} holds no certificate in PEM format.") from None
    return pem


def _read(path: str, setting: str) -> str:
    # Without the path, which may be a password given by mistake.
    try:
        return Path(path).expanduser().read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {setting}: {error.strerror}. Check its path.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{setting} is not UTF-8 text. Save it as UTF-8.") from None
