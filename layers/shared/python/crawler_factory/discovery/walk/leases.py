"""A worker's hold on a shard. It only saves work: doing a shard twice gives the same result."""

import time
from dataclasses import dataclass

from crawler_factory.core.gap import Gap
from crawler_factory.core.shard import Lease, Shard
from crawler_factory.job import Job


class LeaseLost(Exception):
    """Another worker has taken the shard over."""


def is_held(job: Job, lease: Lease | None) -> bool:
    return lease is not None and lease.until > time.time() and not job.ports.presence.is_gone(lease.holder)


def _new_lease(job: Job) -> Lease:
    return Lease(holder=job.ports.presence.me(), until=time.time() + job.ports.limits.response_seconds)


@dataclass
class ShardLease:
    job: Job
    shard: Shard

    @classmethod
    def take(cls, job: Job, shard_id: str) -> ShardLease | None:
        def take(shard: Shard) -> Shard | None:
            free = shard.state == "pending" and not is_held(job, shard.lease)
            return shard.model_copy(update={"lease": _new_lease(job)}) if free else None

        shard = job.store.shards_like(shard_id).change(shard_id, take)
        return cls(job, shard) if shard else None

    def checkpoint(self) -> None:
        self._save(_new_lease(self.job))

    def release(self) -> None:
        self._save(None)

    def _save(self, lease: Lease | None) -> None:
        def save(stored: Shard) -> Shard | None:
            ours = self.shard.model_copy(update={"lease": lease})
            if stored.lease != self.shard.lease:
                return None
            return _vouched_for(ours, stored) if stored.lead != ours.lead else ours

        if not self.job.store.shards_like(self.shard.id).change(self.shard.id, save):
            raise LeaseLost
        self.shard.lease = lease


def enqueue(job: Job, shards: list[Shard]) -> list[str]:
    """Store the shards that are new, and return their ids. The table is the walk's one visited set."""
    fresh = {shard.id: shard for shard in shards}
    known = job.store.shards.add(fresh) if fresh else {}
    for shard in known.values():
        # What was only a guess is now vouched for, so failing to read it has become a loss.
        if fresh[shard.id].vouched_for and not shard.vouched_for:
            job.store.shards.change(shard.id, lambda stored: _vouched_for(stored, fresh[stored.id]))
    return [shard_id for shard_id in fresh if shard_id not in known]


def _vouched_for(stored: Shard, fresh: Shard) -> Shard:
    again = {"state": "pending", "gaps": []} if stored.state == "absent" else {}
    return stored.model_copy(update={"lead": fresh.lead, **again})


def give_up(job: Job, shard_id: str) -> None:
    """End a shard that no worker gets through, so that the walk can end. It can be replayed."""
    if hold := ShardLease.take(job, shard_id):
        shard = hold.shard
        shard.state = "failed"
        shard.gaps = [Gap(kind="dead_letter", case=shard.kind, url=shard.urls[0], incomplete=True)]
        hold.release()


def walk_again(job: Job, shards: list[Shard]) -> None:
    """Make shards due once more, and have everything that follows the walk made afresh."""
    job.reopen("sitemaps")
    for shard in shards:
        job.store.shards.change(shard.id, lambda stored: stored.model_copy(update={"state": "pending"}))


def failed_shards(job: Job, prefix: str = "") -> list[Shard]:
    return [shard for shard in job.store.shards.all(prefix) if shard.state == "failed"]
