"""The queue of shards, and the note of which of a session's are on it.

The note only saves messages. Whether a shard is still to do is decided by its own row.
"""

import math
import os
import time
from collections.abc import Callable, Collection
from functools import cache, cached_property
from typing import TYPE_CHECKING

import boto3

from crawler_factory.core.errors import StorageError
from crawler_factory.core.model import Model
from crawler_factory.core.session import SessionRef
from crawler_factory.crawl import CrawlState, crawl_state
from crawler_factory.job import Job
from crawler_factory.pipeline import TrackName
from crawler_factory.runtime.aws.ports import CLIENTS

if TYPE_CHECKING:
    from mypy_boto3_sqs import SQSClient

MOST_QUEUED = 400
"""For one session, so that a huge site cannot keep the others waiting for hours."""
RATE_A_PAIR = 8
"""A crawl queues two shards for each so many requests a second: one to work while the other is replaced."""
LOST_AFTER_SECONDS = 3600
MESSAGES_A_CALL = 10
LONGEST_ID = 32


class ShardMessage(SessionRef):
    shard: str

    @property
    def track(self) -> TrackName:
        return "crawl" if self.shard.startswith("crawl-") else "discovery"


class _Queued(Model):
    lost_at: dict[str, int] = {}
    """By shard: when its message is taken for lost, so that another is sent."""
    backlog: tuple[int, int] = (0, 0)
    """The bytes that are still to be sent, in the list of the shards that there was no room for."""
    backlog_of: int = 0
    """The crawl that the list is of."""

    def still_awaited(self) -> dict[str, int]:
        return {shard: at for shard, at in self.lost_at.items() if at > time.time()}


@cache
def _sqs() -> SQSClient:
    return boto3.client("sqs", config=CLIENTS)


def retry_soon(receipt: str, deliveries: int) -> None:
    """Sooner than the queue would, which waits as long as an invocation can take."""
    _sqs().change_message_visibility(
        QueueUrl=os.environ["CRAWLER_FACTORY_QUEUE"],
        ReceiptHandle=receipt,
        VisibilityTimeout=int(os.environ["CRAWLER_FACTORY_RETRY_SECONDS"]) * 2 ** (deliveries - 1),
    )


class ShardQueue:
    def __init__(self, job: Job, track: TrackName = "discovery", *, in_browser: bool = False) -> None:
        self._job, self._track, self._in_browser = job, track, in_browser
        self._store, self._ref = job.store, job.store.ref
        self._name = "walk" if track == "discovery" else track
        self._notes = job.store.documents("queued", _Queued)

    @cached_property
    def _crawl(self) -> CrawlState:
        return crawl_state(self._store) if self._track == "crawl" else CrawlState()

    @property
    def most(self) -> int:
        """On the queue at once. More than a crawl's rate can use would only be billed for waiting."""
        crawl = self._crawl
        has_whole_base = any(run.number == crawl.base and not run.limit for run in crawl.earlier)
        is_bound_by_cpu = self._in_browser or (crawl.from_saved and has_whole_base)
        if self._track != "crawl" or is_bound_by_cpu:
            return MOST_QUEUED
        return min(MOST_QUEUED, 2 * math.ceil(self._job.session.options.rate / RATE_A_PAIR))

    def awaited(self) -> Collection[str]:
        return (self._notes.get(self._name) or _Queued()).still_awaited()

    def send(self, due: list[str]) -> bool:
        """Those that are not on the queue, as far as there is room. Returns whether there were any."""
        awaited = self.awaited()
        fresh, room = [shard for shard in due if shard not in awaited], max(0, self.most - len(awaited))
        if backlog := "".join(f"{shard}\n" for shard in fresh[room:]).encode():
            self._store.write(f"backlog-{self._name}", backlog)
            self._set_backlog(0, len(backlog))
        self._send_all(fresh[:room])
        return bool(fresh[:room])

    def send_backlog(self) -> bool:
        """False if there is none. Should this fail midway, the next plan names what was not sent."""
        note = self._notes.get(self._name) or _Queued()
        start, end = note.backlog
        if start >= end or note.backlog_of != self._crawl.number:
            return False
        text = (
            self._store.read(f"backlog-{self._name}", start, min(end, start + MOST_QUEUED * LONGEST_ID))
            or b""
        )
        shards = text.decode().split("\n")[:-1][: max(0, self.most - len(note.still_awaited()))]
        self._set_backlog(start + sum(len(shard) + 1 for shard in shards) if shards else end, end)
        self._send_all(shards)
        return bool(shards)

    def _set_backlog(self, start: int, end: int) -> None:
        fields = {"backlog": (start, end), "backlog_of": self._crawl.number}
        self._notes.change(self._name, lambda old: old.model_copy(update=fields), _Queued())

    def _send_all(self, fresh: list[str]) -> None:
        for start in range(0, len(fresh), MESSAGES_A_CALL):
            batch = fresh[start : start + MESSAGES_A_CALL]
            self.expect(batch)  # First, since a walker may be done before the sending is.
            try:
                self._send(batch)
            except Exception:
                self.forget(batch)
                raise

    def expect(self, shards: list[str]) -> None:
        self._change(lambda old: old | dict.fromkeys(shards, int(time.time()) + LOST_AFTER_SECONDS))

    def forget(self, shards: list[str]) -> None:
        self._change(lambda old: {shard: at for shard, at in old.items() if shard not in shards})

    def _change(self, change: Callable[[dict[str, int]], dict[str, int]]) -> None:
        self._notes.change(
            self._name,
            lambda old: old.model_copy(update={"lost_at": change(old.still_awaited())}),
            _Queued(),
        )

    def _send(self, shards: list[str]) -> None:
        reply = _sqs().send_message_batch(
            QueueUrl=os.environ["CRAWLER_FACTORY_QUEUE"],
            Entries=[
                {"Id": shard, "MessageBody": ShardMessage(**dict(self._ref), shard=shard).model_dump_json()}
                for shard in shards
            ],
        )
        if failed := reply.get("Failed"):
            raise StorageError("the queue", failed[0]["Code"])
