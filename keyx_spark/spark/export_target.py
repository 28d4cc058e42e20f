"""The search index that is exported to: its mapping, and what its documents hold now."""

import contextlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import pyarrow as pa

from keyx_spark.errors import UsageError
from keyx_spark.settings.export import ExportSettings
from keyx_spark.spark.export_actions import FIELDS, mapping
from keyx_spark.spark.export_client import Client, RequestError

HELD = pa.schema([(name, pa.string()) for name in ("id", "index", "routing", "digest", "export")])
PAGE_DOCUMENTS = 5000
KEEP_SCROLL = "10m"


class Target:
    def __init__(self, client: Client, settings: ExportSettings) -> None:
        self.client = client
        self.name = str(settings.target)
        self.field = settings.target_field
        self.may_create = settings.create_documents
        self.path = "/" + quote(self.name, safe="")

    def prepare(self) -> None:
        """Add keyx's field to the mapping, once it is sure that writing it harms nothing."""
        try:
            indexes = self.client.request("GET", f"{self.path}/_mapping")
        except RequestError as error:
            if error.status != 404:
                raise
            if not self.may_create:
                raise UsageError(
                    f"{self.client.server.url} has no index {self.name}. Check target."
                ) from None
            self.client.request("PUT", self.path, {"mappings": mapping(self.field)})
            return
        for name, index in indexes.items():
            self._check(name, index["mappings"])
        if all(self.field in index["mappings"].get("properties", {}) for index in indexes.values()):
            return
        self.client.request("PUT", f"{self.path}/_mapping", mapping(self.field))

    def refresh(self) -> int:
        """Make every write so far visible to searches. Returns the number of shards."""
        self._whole(self.client.request("POST", f"{self.path}/_refresh"))
        return self._whole(self.client.request("GET", f"{self.path}/_count"))["_shards"]["total"]

    def held(self, part: int, parts: int) -> Iterator[pa.RecordBatch]:
        """One slice of the target's documents, as `HELD`. None of the user's fields is read."""
        digest, export = f"{self.field}.digest", f"{self.field}.export"
        search = {
            "size": PAGE_DOCUMENTS,
            "sort": ["_doc"],
            "_source": False,
            "docvalue_fields": [digest, export],
            "track_total_hits": True,
        } | ({"slice": {"id": part, "max": parts}} if parts > 1 else {})
        for hits in self._pages(search):
            values = [hit.get("fields", {}) for hit in hits]
            columns = [[hit.get(name) for hit in hits] for name in ("_id", "_index", "_routing")]
            columns += [
                [value.get(name, [None])[0] for value in values] for name in (digest, export)
            ]
            yield pa.record_batch(columns, schema=HELD)

    def _pages(self, search: dict[str, Any]) -> Iterator[list[dict[str, Any]]]:
        page = self.client.request("POST", f"{self.path}/_search", search, scroll=KEEP_SCROLL)
        unread = page["hits"]["total"]["value"]
        try:
            while hits := self._whole(page)["hits"]["hits"]:
                yield hits
                unread -= len(hits)
                if not unread:
                    return
                scroll = {"scroll": KEEP_SCROLL, "scroll_id": page["_scroll_id"]}
                page = self.client.request("POST", "/_search/scroll", scroll)
        finally:
            with contextlib.suppress(RequestError):  # it expires by itself
                scroll = {"scroll_id": page.get("_scroll_id")}
                self.client.request_once("DELETE", "/_search/scroll", scroll)
        if unread:  # a page was lost with an answer that never came
            raise RequestError(f"Reading {self.name} missed {unread} documents. Export again.")

    def _whole(self, answer: dict[str, Any]) -> dict[str, Any]:
        shards = answer["_shards"]
        if shards["failed"] or answer.get("timed_out"):
            reason = next((failure["reason"] for failure in shards.get("failures", [])), "no time")
            raise RequestError(
                f"Some shards of {self.name} did not answer: {self.client.reason(reason)}\n"
                "Export again when the index is healthy."
            )
        return answer

    def _check(self, index: str, mappings: dict[str, Any]) -> None:
        source = mappings.get("_source", {})
        if source.get("enabled") is False or source.get("includes") or source.get("excludes"):
            raise UsageError(
                f"The index {index} keeps some fields out of _source, and the server would lose "
                "them on any update. Export to an index of its own, or to one with a whole _source."
            )
        existing = mappings.get("properties", {}).get(self.field)
        if existing is not None and _types(existing) != _types({"properties": FIELDS}):
            raise UsageError(
                f"The index {index} has a field {self.field} with another mapping than keyx's. "
                "Set target_field to a name that is not in use."
            )


def _types(field: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """A field's mapping without the options, such as analysers, which are the user's to choose."""
    inner = field.get("properties", {})
    return field.get("type", "object"), {name: _types(value) for name, value in inner.items()}
