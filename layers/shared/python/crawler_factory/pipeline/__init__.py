"""The stages of a session in their order, and what follows them."""

lazy from .announcing import update_mirror
lazy from .progress import CRAWL, DISCOVERY, TRACKS, Track, TrackName
lazy from .stage import Batch, Function, Queue, Single, Stage
lazy from .stages import stage_named
lazy from .webhooks import Delivery, EventType, Webhooks

__all__ = [
    "CRAWL",
    "DISCOVERY",
    "TRACKS",
    "Batch",
    "Delivery",
    "EventType",
    "Function",
    "Queue",
    "Single",
    "Stage",
    "Track",
    "TrackName",
    "Webhooks",
    "stage_named",
    "update_mirror",
]
