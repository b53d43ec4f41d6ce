"""The stages of a session in their order, and what follows them."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .announcing import update_mirror
    from .progress import CRAWL, DISCOVERY, TRACKS, Track, TrackName
    from .stage import Batch, Function, Queue, Single, Stage
    from .stages import stage_named
    from .webhooks import Delivery, EventType, Webhooks
else:
    __getattr__ = lazy_exports(__name__)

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
