"""Decides which of several overlapping runs follows the last one, with no lock and no clock.

Object stores have neither locks nor a dependable create-if-absent, and a lock outlives a killed
holder. This is single-decree Paxos over empty files, after Gafni and Lamport's Disk Paxos. It needs
only that a file, once created, shows in every later listing.
"""

import random
import time
import uuid
from typing import NamedTuple

from keyx_spark.spark.storage import Storage

_NO_VOTE = "bid"


class _Ballot(NamedTuple):
    """The file `<seat>.<round>.<voter>.<choice>`. Ballots rank by round, then by voter."""

    round: int
    voter: str
    choice: str


class Election:
    """The choice of one candidate for a numbered seat. Every voter learns the same winner."""

    def __init__(self, storage: Storage, folder: str, seat: int) -> None:
        self._storage = storage
        self._folder = folder
        self._seat = seat

    def leader(self) -> str | None:
        """The candidate of the highest vote so far, who may or may not have won."""
        return _leader(self._ballots())

    def decide(self, candidate: str) -> str:
        """The winner: `candidate`, unless another may already have won."""
        voter = uuid.uuid4().hex
        while True:
            highest = max((ballot.round for ballot in self._ballots()), default=0)
            bid = _Ballot(highest + 1, voter, _NO_VOTE)
            if seen := self._cast(bid):
                vote = bid._replace(choice=_leader(seen) or candidate)
                if self._cast(vote):
                    return vote.choice
            time.sleep(random.uniform(0, 0.2))  # so that rivals do not outbid each other forever

    def clear(self) -> None:
        """Remove the ballots of this and earlier seats, once the winner is on record elsewhere."""
        for name in self._storage.list(self._folder):
            seat = name.partition(".")[0]
            if seat.isdecimal() and int(seat) <= self._seat:
                self._storage.delete(f"{self._folder}/{name}")

    def _cast(self, ballot: _Ballot) -> list[_Ballot]:
        """Record a ballot and return all of them, or none if it has been outbid."""
        name = ".".join(map(str, (self._seat, *ballot)))
        self._storage.write_bytes(f"{self._folder}/{name}", b"")
        seen = self._ballots()
        return [] if any(other[:2] > ballot[:2] for other in seen) else [ballot, *seen]

    def _ballots(self) -> list[_Ballot]:
        names = (name.split(".") for name in self._storage.list(self._folder))
        return [
            _Ballot(int(parts[1]), parts[2], parts[3])
            for parts in names
            if len(parts) == 4 and parts[0] == str(self._seat)
        ]


def _leader(ballots: list[_Ballot]) -> str | None:
    votes = [ballot for ballot in ballots if ballot.choice != _NO_VOTE]
    return max(votes).choice if votes else None
