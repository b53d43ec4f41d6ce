"""The stages of a session in their order, and what follows them."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .announcing import update_mirror
    from .progress import advance, due_stage, fail
    from .stage import Batch, Function, Queue, Single, Stage
    from .stages import STAGES, stage_named
    from .webhooks import Delivery, EventType, Webhooks
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "STAGES",
    "Batch",
    "Delivery",
    "EventType",
    "Function",
    "Queue",
    "Single",
    "Stage",
    "Webhooks",
    "advance",
    "due_stage",
    "fail",
    "stage_named",
    "update_mirror",
]
