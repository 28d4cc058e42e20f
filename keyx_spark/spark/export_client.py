"""Requests through either official client, with one way to retry and one way to fail."""

import random
import ssl
import time
from collections.abc import Iterator
from typing import Any, Self

from keyx_spark.errors import RunError, UsageError
from keyx_spark.spark.export_server import CREDENTIALS_REMEDY, Server

BUSY = (429, 502, 503, 504)
FIRST_WAIT, LONGEST_WAIT = 0.5, 60.0
LONGEST_REASON = 400


class RequestError(RunError):
    """`status` is None if the server gave no answer."""

    def __init__(self, message: str, status: int | None = None, passing: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.passing = passing


class Client:
    def __init__(self, server: Server) -> None:
        self.server = server
        options: dict[str, Any] = {"max_retries": 0, "headers": {}}
        if server.authorization:
            options["headers"]["authorization"] = server.authorization
        if not server.verify_tls:
            options |= {"verify_certs": False, "ssl_show_warn": False}
        elif server.url.startswith("https:"):
            options["ssl_context"] = ssl.create_default_context(cadata=server.authorities)
        kind = _Elasticsearch if server.engine == "elasticsearch" else _OpenSearch
        self._official = kind(server, options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._official.client.close()

    def attempts(self) -> Iterator[bool]:
        """Waits before each attempt but the first, and says whether it is the last."""
        for attempt in range(self.server.retries + 1):
            if attempt:
                # Jitter keeps the executors from coming back all at once.
                wait = min(FIRST_WAIT * 2 ** (attempt - 1), LONGEST_WAIT)
                time.sleep(wait * random.uniform(0.75, 1))
            yield attempt == self.server.retries

    def request(self, method: str, path: str, body: Any = None, **params: str) -> dict[str, Any]:
        """Repeats the request while the server is busy or out of reach."""
        attempts = self.attempts()
        while True:
            last = next(attempts)
            try:
                return self.request_once(method, path, body, **params)
            except RequestError as error:
                if last or not error.passing:
                    raise

    def request_once(
        self, method: str, path: str, body: Any = None, **params: str
    ) -> dict[str, Any]:
        """`body` is a dict, or the bytes of a bulk request."""
        kind = "x-ndjson" if isinstance(body, bytes) else "json"
        headers = {"accept": "application/json", "content-type": f"application/{kind}"}
        try:
            answer = self._official.perform(method, path, params=params, headers=headers, body=body)
        except self._official.errors as error:
            failure = self._failure(f"{method} {path}", *self._official.describe(error))
        else:
            if isinstance(answer, dict):
                return answer
            failure = RequestError(f"{self.server.url} does not answer as a search server does.")
        # Raised out here, so that the client's own error, which is not redacted, is not chained.
        raise failure

    def reason(self, error: Any) -> str:
        """An answer's `error` as a short line."""
        if isinstance(error, dict) and "type" in error:
            cause = error.get("caused_by") or {}
            parts = (error["type"], error.get("reason"), cause.get("reason"))
            error = ": ".join(str(part) for part in parts if part)
        return " ".join(self.server.redact(str(error)).split())[:LONGEST_REASON]

    def _failure(self, request: str, status: int | None, detail: Any) -> RequestError:
        url = self.server.url
        reason = self.reason(detail.get("error", detail) if isinstance(detail, dict) else detail)
        if status == 401:
            wrong = "refused the" if self.server.authorization else "asks for"
            return RequestError(f"{url} {wrong} credentials. {CREDENTIALS_REMEDY}", status)
        if status is not None:
            message = f"{url} answered {request} with {status}: {reason}"
            if status in BUSY:
                message += "\nIt stayed busy. Lower connections, or raise request_retries."
            return RequestError(message, status, passing=status in BUSY)
        if "CERTIFICATE_VERIFY_FAILED" in reason:
            return RequestError(
                f"The certificate of {url} is not trusted: {reason}\n"
                "Check the host's name, and set ca_file to the authority that signed it."
            )
        return RequestError(
            f"No answer from {url}: {reason}\nCheck url, its http or https, and that the driver "
            "and the executors can reach it.",
            passing=True,
        )


class _OpenSearch:
    def __init__(self, server: Server, options: dict[str, Any]) -> None:
        import opensearchpy

        self.client = opensearchpy.OpenSearch([server.url], timeout=server.timeout, **options)
        self.errors = (opensearchpy.OpenSearchException,)

    def perform(self, method: str, path: str, **request: Any) -> Any:
        return self.client.transport.perform_request(method, path, **request)

    def describe(self, error: Any) -> tuple[int | None, Any]:
        """The HTTP status, if there was an answer, and its body or else the cause."""
        if len(error.args) < 3:
            return 200, "not the answer of a search server"
        status, summary, detail = error.args[:3]
        return status if isinstance(status, int) else None, detail or summary


class _Elasticsearch:
    def __init__(self, server: Server, options: dict[str, Any]) -> None:
        try:
            import elasticsearch
        except ImportError:
            raise UsageError(
                "The elasticsearch package is missing. Install keyx's elasticsearch extra on the "
                "driver and the executors."
            ) from None

        self.client = elasticsearch.Elasticsearch(
            server.url, request_timeout=server.timeout, **options
        )
        self.errors = (elasticsearch.ApiError, elasticsearch.TransportError)

    def perform(self, method: str, path: str, **request: Any) -> Any:
        return self.client.perform_request(method, path, **request).body

    def describe(self, error: Any) -> tuple[int | None, Any]:
        if not hasattr(error, "meta"):
            return None, error.errors[0] if error.errors else error.message
        # A good answer is an error only when it comes from another product.
        return error.meta.status, error.message if error.meta.status < 300 else error.body
