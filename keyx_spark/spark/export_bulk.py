"""Sending bulk actions, and the tally of what became of them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from keyx_spark.spark.export_client import BUSY, Client, RequestError

MOST_REQUEST_BYTES = 5 * 2**20
MOST_EXAMPLES = 20
INVALID_ID = "a search document's id must have 1 to 512 bytes"


class Action(NamedTuple):
    id: str
    action: str
    lines: bytes


@dataclass
class Outcome:
    """Documents by what became of them, some rejected ones with reasons, and what ended it all."""

    counts: Counter[str] = field(default_factory=Counter)
    rejected: list[tuple[str, str]] = field(default_factory=list)
    failure: str | None = None

    def reject(self, id: str, reason: str) -> None:
        self.add(Outcome(Counter(rejected=1), [(id[:100], reason)]))

    def add(self, other: "Outcome") -> None:
        self.counts.update(other.counts)
        self.rejected += other.rejected[: MOST_EXAMPLES - len(self.rejected)]
        self.failure = self.failure or other.failure

    def to_json(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def from_json(cls, text: str) -> "Outcome":
        counts, rejected, failure = json.loads(text).values()
        return cls(Counter(counts), [(id, reason) for id, reason in rejected], failure)


def send_all(client: Client, actions: Iterable[Action], most: int, outcome: Outcome) -> None:
    """Stops at the first request that fails as a whole, since the next would too."""
    try:
        for request in _requests(actions, most):
            _send(client, request, outcome)
    except RequestError as error:
        outcome.failure = str(error)


def _requests(actions: Iterable[Action], most: int) -> Iterator[list[Action]]:
    request: list[Action] = []
    size = 0
    for action in actions:
        if request and (len(request) == most or size + len(action.lines) > MOST_REQUEST_BYTES):
            yield request
            request, size = [], 0
        request.append(action)
        size += len(action.lines) + 1
    if request:
        yield request


def _send(client: Client, pending: list[Action], outcome: Outcome) -> None:
    """Every action may be repeated without harm, so one whose fate is unknown is sent again."""
    for last in client.attempts():
        try:
            items = _post(client, pending)
        except RequestError as error:
            if error.status == 413:
                return _send_halves(client, pending, outcome)
            if last or not error.passing:
                raise
            continue
        busy = []
        for action, item in zip(pending, items, strict=True):
            if "error" not in item or (action.action, item["status"]) == ("remove", 404):
                outcome.counts[action.action] += 1
            elif item["status"] in BUSY:
                busy.append(action)
                reason = client.reason(item["error"])
            else:
                outcome.reject(action.id, client.reason(item["error"]))
        if not busy:
            return None
        pending = busy
    raise RequestError(
        f"{client.server.url} kept turning documents away: {reason}\n"
        "Check its disks and load, lower connections, or raise request_retries."
    )


def _post(client: Client, actions: list[Action]) -> list[dict[str, Any]]:
    body = b"\n".join(action.lines for action in actions) + b"\n"
    answer = client.request_once("POST", "/_bulk", body, filter_path="items.*.status,items.*.error")
    items = [result for item in answer.get("items", []) for result in item.values()]
    if len(items) != len(actions):
        raise RequestError(f"{client.server.url} did not answer for every document of a request.")
    return items


def _send_halves(client: Client, actions: list[Action], outcome: Outcome) -> None:
    if len(actions) == 1:
        outcome.reject(actions[0].id, "larger than the server's limit on a request")
    else:
        _send(client, actions[: len(actions) // 2], outcome)
        _send(client, actions[len(actions) // 2 :], outcome)
