"""The operator's list of hosts that get no traffic at all, from any tenant's session."""

from typing import Literal

from crawler_factory.core.model import Model
from crawler_factory.storage import Documents, Table

PARTITION = "_shared/stopped"


class Stop(Model):
    format: Literal[1] = 1
    stopped: bool = True


def is_stopped(table: Table, host: str) -> bool:
    stop = Documents(table, PARTITION, Stop).get(host)
    return bool(stop and stop.stopped)


def set_stopped(table: Table, host: str, stopped: bool) -> None:
    Documents(table, PARTITION, Stop).change(host, lambda _: Stop(stopped=stopped), Stop())
