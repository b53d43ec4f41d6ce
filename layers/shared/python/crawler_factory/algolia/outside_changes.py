"""Tells our changes to a config or to index settings from those that somebody made at Algolia."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from crawler_factory.core.model import Model

Json = dict[str, Any]


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def fingerprints(values: Json) -> dict[str, str]:
    return {key: fingerprint(value) for key, value in values.items()}


class Difference(Model):
    changes: Json = {}
    """What to write. None removes a key."""
    kept: list[str] = []
    """Edited at Algolia, and not changed by us since."""
    conflicts: list[str] = []
    """Changed on both sides."""


class Written(Model):
    """A fingerprint for each top-level key that we set."""

    sent: dict[str, str] = {}
    seen: dict[str, str] = {}
    """As read back, since Algolia may respell what it is sent."""
    intended: dict[str, str] = {}
    """Saved before a write, so that after a crash it is not taken for somebody's edit."""

    def compare(self, wanted: Json, live: Json, *, overwrite: bool) -> Difference:
        difference = Difference()
        for key in wanted | self.sent:
            ours, theirs = fingerprint(wanted.get(key)), fingerprint(live.get(key))
            we_changed = ours != self.sent.get(key)
            # Until something is sent, a new index has only Algolia's defaults, which are nobody's edit.
            is_ours = theirs in (self.seen.get(key), self.intended.get(key))
            edited = not is_ours and (key in self.sent or bool(self.sent and live.get(key)))
            if ours == theirs or not (we_changed or edited or theirs != self.seen.get(key)):
                continue
            if overwrite or not edited:
                difference.changes[key] = wanted.get(key)
            else:
                (difference.conflicts if we_changed else difference.kept).append(key)
        return difference

    @classmethod
    def adopting(cls, live: Json, keys: Iterable[str]) -> Written:
        """As if we had written what is there."""
        known = fingerprints({key: live.get(key) for key in keys})
        return cls(sent=known, seen=known)

    def while_pending(self, wanted: Json) -> Written:
        """Until Algolia has published a write, both the old values and the new are ours."""
        return Written(sent=fingerprints(wanted), seen=self.seen, intended=self.intended)

    def after(self, wanted: Json, live: Json, kept: list[str]) -> Written:
        seen = {key: self.seen.get(key, "") if key in kept else fingerprint(live.get(key)) for key in wanted}
        pending = {
            key: mark
            for key, mark in self.intended.items()
            if mark == self.sent.get(key) != seen.get(key) == self.seen.get(key)
        }
        return Written(sent=fingerprints(wanted), seen=seen, intended=pending)
